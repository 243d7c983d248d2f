package dev.weir.cli.training;


import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiMessageType.ListenerType;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.FindCoordinatorResponseData.Coordinator;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData.JoinGroupResponseMember;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseGroup;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A Kafka broker whose one partition holds one record batch, for a group of one member. It forgets
 * commits.
 */
public final class TrainingBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String TOPIC = "orders";
  private static final String GROUP = "training";
  private static final String MEMBER = "member";
  private static final Uuid TOPIC_ID = new Uuid(1, 1);

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.ofLiteral(HOST));
  private final PartitionData log = new PartitionData();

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
      log.setHighWatermark(count);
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
      var out = new DataOutputStream(client.getOutputStream());
      while (true) {
        ByteBuffer reply = replyTo(ByteBuffer.wrap(in.readNBytes(in.readInt())));
        out.writeInt(reply.remaining());
        out.write(reply.array(), 0, reply.remaining());
      }
    } catch (IOException _) {
      // The client has left.
    }
  }

  private synchronized ByteBuffer replyTo(ByteBuffer frame) {
    RequestHeader header = RequestHeader.parse(frame);
    short version = header.apiVersion();
    var parsed =
        AbstractRequest.parseRequest(header.apiKey(), version, new ByteBufferAccessor(frame));
    ApiMessage reply =
        switch (parsed.request.data()) {
          case ApiVersionsRequestData _ ->
              new ApiVersionsResponseData()
                  .setApiKeys(ApiVersionsResponse.filterApis(ListenerType.BROKER, false, false));
          case MetadataRequestData _ -> metadata();
          case ProduceRequestData request -> produce(request);
          case FindCoordinatorRequestData _ -> coordinator();
          case JoinGroupRequestData request -> join(request);
          case SyncGroupRequestData request ->
              new SyncGroupResponseData()
                  .setAssignment(request.assignments().getFirst().assignment());
          case OffsetFetchRequestData _ ->
              new OffsetFetchResponseData()
                  .setGroups(List.of(new OffsetFetchResponseGroup().setGroupId(GROUP)));
          case ListOffsetsRequestData request -> offset(request);
          case FetchRequestData _ -> fetch();
          // An empty reply means success to a heartbeat, a commit, and a member that leaves.
          default -> header.apiKey().messageType.newResponse();
        };
    ResponseHeader replyHeader = header.toResponseHeader();
    return RequestUtils.serialize(replyHeader.data(), replyHeader.headerVersion(), reply, version);
  }

  private ApiMessage metadata() {
    var reply = new MetadataResponseData().setClusterId("training");
    reply
        .brokers()
        .add(new MetadataResponseBroker().setHost(HOST).setPort(listener.getLocalPort()));
    var topic = new MetadataResponseTopic().setName(TOPIC).setTopicId(TOPIC_ID);
    reply.topics().add(topic.setPartitions(List.of(new MetadataResponsePartition())));
    return reply;
  }

  private ApiMessage produce(ProduceRequestData request) {
    log.setRecords(request.topicData().iterator().next().partitionData().getFirst().records());
    var topic = new TopicProduceResponse().setTopicId(TOPIC_ID);
    var reply = new ProduceResponseData();
    reply.responses().add(topic.setPartitionResponses(List.of(new PartitionProduceResponse())));
    return reply;
  }

  private ApiMessage coordinator() {
    Coordinator self = new Coordinator().setHost(HOST).setPort(listener.getLocalPort());
    return new FindCoordinatorResponseData().setCoordinators(List.of(self.setKey(GROUP)));
  }

  private static ApiMessage join(JoinGroupRequestData request) {
    var protocol = request.protocols().iterator().next();
    var member = new JoinGroupResponseMember().setMemberId(MEMBER).setMetadata(protocol.metadata());
    return new JoinGroupResponseData()
        .setGenerationId(1)
        .setProtocolName(protocol.name())
        .setLeader(MEMBER)
        .setMemberId(MEMBER)
        .setMembers(List.of(member));
  }

  private ApiMessage offset(ListOffsetsRequestData request) {
    long time = request.topics().getFirst().partitions().getFirst().timestamp();
    long offset = time == ListOffsetsRequest.EARLIEST_TIMESTAMP ? 0 : log.highWatermark();
    var partition = new ListOffsetsPartitionResponse().setOffset(offset);
    var topic = new ListOffsetsTopicResponse().setName(TOPIC).setPartitions(List.of(partition));
    return new ListOffsetsResponseData().setTopics(List.of(topic));
  }

  /** The client skips the records that are before its position. */
  private ApiMessage fetch() {
    var topic = new FetchableTopicResponse().setTopicId(TOPIC_ID).setPartitions(List.of(log));
    return new FetchResponseData().setResponses(List.of(topic));
  }
}
