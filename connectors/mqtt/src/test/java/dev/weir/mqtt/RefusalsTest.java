package dev.weir.mqtt;

import static dev.weir.mqtt.TestTopic.failureOf;
import static dev.weir.mqtt.TestTopic.open;
import static dev.weir.mqtt.TestTopic.payloadsOf;
import static dev.weir.mqtt.TestTopic.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.TestContext;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that the real brokers cannot be made to give on cue. */
final class RefusalsTest {
  @Test
  @Tag("one-bad-row")
  void aRetrySendsWhatWasRefusedAndWhatFollowedItInItsTopic() throws IOException {
    List<Row> rows = Stream.of("a", "a", "b", "c", "b", "d").map(to -> Row.of("to", to)).toList();
    try (Broker broker = new Broker(0, 0x99, 0x97, 0, 0, 0x90, 0, 0);
        DrivenSink<Row> sink = open(broker.topic().sink().topic("{to}"))) {
      Block block = sink.seal(rows);

      failureOf(Errors.QUEUE_SATURATED, () -> sink.write(block, "token"));
      WriteResult result = sink.write(block, "token");

      assertThat(((WriteResult.RowsRejected) result).rows()).containsOnlyKeys(1, 5);
      assertThat(broker.topics).containsExactly("a", "a", "b", "c", "b", "d", "b", "b");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, protocol.request.unsupported",
    "128, auth.permission.denied",
    "135, auth.permission.denied",
    "158, protocol.request.unsupported"
  })
  void aSubscriptionThatIsRefusedOrWeakenedStops(int answer, String code, @TempDir Path state)
      throws IOException {
    try (Broker broker = new Broker(answer)) {
      TestTopic topic = broker.topic();

      assertThat(catchThrowableOfType(WeirException.class, () -> topic.subscribed(state)).code())
          .isEqualTo(code);
    }
  }

  @Test
  void aRefusalThatWaitsBehindABacklogStillStops(@TempDir Path state) throws IOException {
    try (Broker broker = new Broker(0x87)) {
      broker.hasBacklog = true;

      failureOf(Errors.PERMISSION_DENIED, () -> broker.topic().subscribed(state));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "5, 20020001, protocol.version.unsupported",
    "5, 2003008500, core.configuration.invalid",
    "5, 2003008700, auth.credentials.invalid",
    "5, 2003008a00, auth.permission.denied",
    "5, 2003008900, transport.admission.queue_saturated",
    "5, 20050000022400, protocol.request.unsupported",
    "5, 485454502f312e31, transport.connection.failed",
    "5, c000, transport.connection.failed",
    "3.1.1, 20020002, core.configuration.invalid",
    "3.1.1, 20020003, transport.connection.failed",
    "3.1.1, 20020005, auth.credentials.invalid"
  })
  void aConnectionThatIsRefusedOrLacksQos1HasItsCode(String version, String connAck, String code)
      throws IOException {
    try (Broker broker = new Broker()) {
      broker.connAck = HexFormat.of().parseHex(connAck);
      var settings = broker.topic().sink().version(version);

      assertThat(catchThrowableOfType(WeirException.class, () -> open(settings)).code())
          .isEqualTo(code);
    }
  }

  @Test
  void noMoreMessagesAreInFlightThanTheBrokersReceiveMaximum() throws IOException {
    try (Broker broker = new Broker()) {
      broker.connAck = HexFormat.of().parseHex("2006000003210002");
      try (DrivenSink<Row> sink =
          open(broker.topic().sink().brokerTimeout(Duration.ofSeconds(2)))) {
        failureOf(Errors.RESPONSE_TIMEOUT, () -> sink.deliver(Collections.nCopies(5, Row.of())));
      }

      assertThat(broker.topics).hasSize(2);
    }
  }

  @Test
  @Tag("one-bad-row")
  void eachReplyReachesItsRowWhenPacketIdsAreUsedAgain() throws IOException {
    try (Broker broker = new Broker(0, 0, 0, 0x99, 0)) {
      broker.connAck = HexFormat.of().parseHex("2006000003210002");
      try (DrivenSink<Row> sink = open(broker.topic().sink())) {
        assertThat(sink.deliver(Collections.nCopies(5, Row.of()))).containsOnlyKeys(3);
      }
    }
  }

  @Test
  @Tag("at-least-once")
  void aMessageWithTheIdOfOneThatIsHeldIsDroppedOnlyIfItIsADuplicate(@TempDir Path state)
      throws IOException {
    try (Broker broker = new Broker(1)) {
      // After the CONNACK: message 1, its duplicate, another message with that id, and message 2.
      broker.connAck =
          HexFormat.of()
              .parseHex(
                  "2003000000"
                      + "320700017400010061"
                      + "3a0700017400010061"
                      + "320700017400010062"
                      + "320700017400020063");
      TestTopic topic = broker.topic();
      try (DrivenReader reader = topic.reader(topic.endless(), new TestContext(state))) {
        List<PolledBatch> batches = new ArrayList<>();
        while (!texts(payloadsOf(batches)).contains("c")) {
          batches.add(reader.nextWithPayloads());
        }

        assertThat(texts(payloadsOf(batches))).containsExactly("a", "b", "c");
      }
    }
  }

  @Test
  void noNetworkThreadOutlivesAClosedOrRefusedConnection() throws IOException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Broker broker = new Broker()) {
      open(broker.topic().sink()).close();
      broker.connAck = HexFormat.of().parseHex("2003008700");
      failureOf(Errors.CREDENTIALS_INVALID, () -> open(broker.topic().sink()));
    }

    TestTopic.until(
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .noneMatch(thread -> thread.getName().startsWith("weir-mqtt")));
  }

  /**
   * Answers each PUBLISH or SUBSCRIBE with the next reason code, while there is one. Packets are
   * under 128 bytes.
   */
  private static final class Broker implements AutoCloseable {
    private static final int DISCONNECT = 0xE0;

    final List<String> topics = new CopyOnWriteArrayList<>();

    /** Whether a subscription is answered only once a message has been acknowledged. */
    volatile boolean hasBacklog;

    volatile byte[] connAck = {0x20, 3, 0, 0, 0};

    private final ServerSocket listener =
        new ServerSocket(0, 5, InetAddress.ofLiteral("127.0.0.1"));
    private final int[] codes;
    private int next;
    private byte[] heldBack = {};

    Broker(int... codes) throws IOException {
      this.codes = codes;
      Thread.ofPlatform().daemon().start(this::serve);
    }

    TestTopic topic() {
      return new TestTopic("mqtt://127.0.0.1:" + listener.getLocalPort(), "5");
    }

    private void serve() {
      while (!listener.isClosed()) {
        try (Socket socket = listener.accept()) {
          DataInputStream in = new DataInputStream(socket.getInputStream());
          for (int first = in.read(); first >= 0 && first != DISCONNECT; first = in.read()) {
            socket.getOutputStream().write(answer(first >> 4, in.readNBytes(in.readByte())));
          }
        } catch (IOException _) {
          // The client has gone, or the test has ended.
        }
      }
    }

    private byte[] answer(int type, byte[] body) {
      return switch (type) {
        case 1 -> connAck;
        case 3 -> {
          topics.add(new String(body, 2, body[1], UTF_8));
          yield next == codes.length
              ? new byte[0]
              : new byte[] {0x40, 3, body[2 + body[1]], body[3 + body[1]], (byte) codes[next++]};
        }
        case 4 -> heldBack;
        case 8 -> {
          heldBack = new byte[] {(byte) 0x90, 4, body[0], body[1], 0, (byte) codes[next++]};
          yield hasBacklog ? new byte[] {0x32, 7, 0, 1, 't', 0, 1, 0, 'x'} : heldBack;
        }
        default -> new byte[0];
      };
    }

    @Override
    public void close() throws IOException {
      listener.close();
    }
  }
}
