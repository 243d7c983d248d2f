package dev.weir.cli.training;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A Kafka broker whose one partition holds one record batch, for a group of one member. It forgets
 * commits. It speaks old versions of the wire protocol, in which a reply is a plain sequence of
 * fields.
 */
public final class TrainingBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String TOPIC = "orders";
  private static final String MEMBER = "member";
  private static final short OK = 0;
  private static final short UNSUPPORTED_VERSION = 35;

  /** The protocol's requests, each in the one version that this broker offers. */
  private enum Api {
    PRODUCE(0, 7),
    FETCH(1, 4),
    LIST_OFFSETS(2, 2),
    METADATA(3, 4),
    OFFSET_COMMIT(8, 2),
    OFFSET_FETCH(9, 1),
    FIND_COORDINATOR(10, 0),
    JOIN_GROUP(11, 2),
    HEARTBEAT(12, 0),
    LEAVE_GROUP(13, 0),
    SYNC_GROUP(14, 0),
    API_VERSIONS(18, 0);

    private final short key;
    private final short version;

    Api(int key, int version) {
      this.key = (short) key;
      this.version = (short) version;
    }
  }

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.ofLiteral(HOST));
  private byte[] batch = {};
  private long endOffset;

  public TrainingBroker() throws IOException {
    Thread.startVirtualThread(this::accept);
  }

  public String address() {
    return HOST + ":" + listener.getLocalPort();
  }

  /** Replaces the partition's records with copies of one value. */
  public void fill(byte[] value, int count, String compression) {
    Map<String, Object> oneBatch =
        Map.of(
            "bootstrap.servers",
            address(),
            "enable.idempotence",
            false,
            "batch.size",
            4 << 20,
            "linger.ms",
            60_000,
            "compression.type",
            compression);
    ByteArraySerializer bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(oneBatch, bytes, bytes)) {
      for (int i = 0; i < count; i++) {
        var _ = producer.send(new ProducerRecord<>(TOPIC, value));
      }
    }
    synchronized (this) {
      endOffset = count;
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Thread.startVirtualThread(() -> serve(client));
      }
    } catch (IOException _) {
      // The broker is closed.
    }
  }

  private void serve(Socket client) {
    try (client) {
      client.setTcpNoDelay(true);
      var in = new DataInputStream(client.getInputStream());
      var out = client.getOutputStream();
      while (true) {
        byte[] request = in.readNBytes(in.readInt());
        out.write(encode(replyTo(new DataInputStream(new ByteArrayInputStream(request)))));
      }
    } catch (IOException _) {
      // The client has left.
    }
  }

  private synchronized byte[] replyTo(DataInputStream request) throws IOException {
    short key = request.readShort();
    short version = request.readShort();
    int correlationId = request.readInt();
    skipStrings(request, 1);
    Api api = Stream.of(Api.values()).filter(each -> each.key == key).findFirst().orElseThrow();
    int port = listener.getLocalPort();
    List<?> body =
        switch (api) {
          case API_VERSIONS ->
              List.of(
                  version == api.version ? OK : UNSUPPORTED_VERSION,
                  Api.values().length,
                  Stream.of(Api.values())
                      .map(each -> List.of(each.key, each.version, each.version))
                      .toList());
          case METADATA -> {
            List<?> brokers = List.of(1, 0, HOST, port, "");
            List<?> partitions = List.of(1, OK, 0, 0, 0, 0);
            yield List.of(0, brokers, "training", 0, 1, OK, TOPIC, false, partitions);
          }
          case PRODUCE -> produce(request);
          case FIND_COORDINATOR -> List.of(OK, 0, HOST, port);
          case JOIN_GROUP -> join(request);
          case SYNC_GROUP -> sync(request);
          case LIST_OFFSETS -> offset(request);
          // The client skips the records that are before its position.
          case FETCH -> List.of(0, ofPartition(endOffset, endOffset, 0, batch));
          case OFFSET_FETCH, OFFSET_COMMIT -> List.of(0);
          case HEARTBEAT, LEAVE_GROUP -> List.of(OK);
        };
    return encode(List.of(correlationId, body));
  }

  private List<?> produce(DataInputStream request) throws IOException {
    skipStrings(request, 1);
    request.skipNBytes(Short.BYTES + 2 * Integer.BYTES); // acks, timeout, count of topics
    skipStrings(request, 1);
    request.skipNBytes(2 * Integer.BYTES); // count of partitions, partition
    batch = request.readNBytes(request.readInt());
    return List.of(ofPartition(0L, -1L, 0L), 0);
  }

  private static List<?> join(DataInputStream request) throws IOException {
    skipStrings(request, 1);
    request.skipNBytes(2 * Integer.BYTES); // timeouts
    skipStrings(request, 2);
    request.skipNBytes(Integer.BYTES); // count of assignors
    String assignor = request.readUTF();
    byte[] subscription = request.readNBytes(request.readInt());
    return List.of(0, OK, 1, assignor, MEMBER, MEMBER, 1, MEMBER, subscription);
  }

  /** Returns the assignment that the member has made for itself. */
  private static List<?> sync(DataInputStream request) throws IOException {
    for (int i = 0; i < 2; i++) {
      skipStrings(request, 1);
      request.skipNBytes(Integer.BYTES); // generation, count of assignments
    }
    skipStrings(request, 1);
    return List.of(OK, request.readNBytes(request.readInt()));
  }

  private List<?> offset(DataInputStream request) throws IOException {
    request.skipNBytes(request.available() - Long.BYTES);
    boolean isLatest = request.readLong() == -1;
    return List.of(0, ofPartition(-1L, isLatest ? endOffset : 0L));
  }

  /** One topic with one partition, which has no error and these fields. */
  private static List<?> ofPartition(Object... fields) {
    return List.of(1, TOPIC, 1, 0, OK, List.of(fields));
  }

  private static void skipStrings(DataInputStream request, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      request.skipNBytes(Math.max(0, request.readShort()));
    }
  }

  /** Encodes each field by its class. A list is just its fields, one after the other. */
  private static byte[] encode(Object field) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    switch (field) {
      case Boolean truth -> out.writeBoolean(truth);
      case Short number -> out.writeShort(number);
      case Integer number -> out.writeInt(number);
      case Long number -> out.writeLong(number);
      case String text -> out.writeUTF(text);
      case byte[] content -> {
        out.writeInt(content.length);
        out.write(content);
      }
      default -> {
        for (Object part : (List<?>) field) {
          out.write(encode(part));
        }
      }
    }
    return bytes.toByteArray();
  }
}
