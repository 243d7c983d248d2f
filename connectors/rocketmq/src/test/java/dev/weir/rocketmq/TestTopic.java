package dev.weir.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.rocketmq.SendRequest.OutgoingMessage;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.RocketMqServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.header.SendMessageRequestHeader;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A topic and a group of one test's own. It signs as the test user, which any broker accepts. */
record TestTopic(RocketMqServer server, String name) {
  static TestTopic create(RocketMqServer server, int queues) {
    TestTopic topic = new TestTopic(server, "topic-" + UUID.randomUUID());
    server.createTopic(topic.name, queues);
    return topic;
  }

  static TestTopic create(int queues) {
    return create(RocketMqServer.shared(), queues);
  }

  static WeirException failureOf(ErrorDescriptor expected, ThrowingCallable action) {
    WeirException failure = catchThrowableOfType(WeirException.class, action);
    assertThat(failure).as("the failure").isNotNull();
    assertThat(failure.code())
        .as(failure.explain(ErrorField.Visibility.RECORD_CONTENT))
        .isEqualTo(expected.code());
    return failure;
  }

  static TestContext newContext() {
    return new TestContext(Path.of("target", "state"));
  }

  static List<Payload> payloadsOf(List<PolledBatch> batches) {
    return batches.stream().<Payload>flatMap(batch -> batch.payloads().stream()).toList();
  }

  static List<String> texts(List<PolledBatch> batches) {
    return payloadsOf(batches).stream().map(TestTopic::text).toList();
  }

  static String text(Payload payload) {
    return UTF_8.decode(payload.value().duplicate()).toString();
  }

  static Row rowOf(Payload payload) {
    return Json.parser(JsonSettings.DEFAULT).apply(text(payload));
  }

  static String headerOf(Payload payload, String name) {
    return payload.headers().stream()
        .filter(header -> header.name().equals(name))
        .map(header -> new String(header.value(), UTF_8))
        .findFirst()
        .orElse(null);
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(n -> "{\"n\":" + n + "}").toList();
  }

  static SourceConnection connect(RocketMqSourceSettings.Builder settings) {
    return new RocketMqSource(settings.build()).connect(newContext());
  }

  /** What a finite run delivers and commits. */
  static List<PolledBatch> deliverAll(RocketMqSourceSettings.Builder settings) {
    return deliverAll(settings, newContext());
  }

  static List<PolledBatch> deliverAll(
      RocketMqSourceSettings.Builder settings, TestContext context) {
    try (SourceConnection connection =
            new RocketMqSource(settings.untilEnd().build()).connect(context);
        DrivenReader reader = new DrivenReader(connection, 0)) {
      return reader.deliverToEnd();
    }
  }

  static RocketMqSink sinkOf(RocketMqSinkSettings.Builder settings) {
    return new RocketMqSink(settings.build(), Json.linesWriter());
  }

  static DrivenSink<Row> open(RocketMqSinkSettings.Builder settings) {
    return new DrivenSink<>(sinkOf(settings), Row.class, Path.of("unused"));
  }

  RocketMqSourceSettings.Builder source() {
    return RocketMqSourceSettings.builder()
        .nameServers(server.nameServer())
        .topics(name)
        .group(group())
        .accessKey(RocketMqServer.ACCESS_KEY)
        .secretKey(Secret.of(RocketMqServer.SECRET_KEY));
  }

  RocketMqSinkSettings.Builder sink() {
    return RocketMqSinkSettings.builder()
        .nameServers(server.nameServer())
        .topic(name)
        .accessKey(RocketMqServer.ACCESS_KEY)
        .secretKey(Secret.of(RocketMqServer.SECRET_KEY));
  }

  String group() {
    return "group-" + name;
  }

  /** Everything in the topic, once the broker has indexed what it has acknowledged. */
  List<Payload> messages() {
    server.awaitIndexed();
    try (SourceConnection connection =
            new RocketMqSource(source().group("look").build()).connect(newContext().asPreview());
        DrivenReader reader = new DrivenReader(connection, 0)) {
      return payloadsOf(reader.readToEnd());
    }
  }

  void send(int queue, List<String> bodies) {
    send(queue, 0, bodies.stream().map(body -> new Message(name, body.getBytes(UTF_8))).toList());
  }

  /** Sends messages as they are, which the sink would not. */
  void send(int queue, int systemFlags, List<Message> messages) {
    withBrokers(
        (brokers, queues) -> {
          MessageQueue target = queues.get(queue);
          var outgoing = messages.stream().map(each -> new OutgoingMessage(0, each)).toList();
          for (SendRequest part : SendRequest.split(outgoing, Integer.MAX_VALUE, () -> target)) {
            RemotingCommand request = part.toCommand();
            ((SendMessageRequestHeader) request.readCustomHeader()).setSysFlag(systemFlags);
            call(brokers, target, request);
          }
          return null;
        });
    server.awaitIndexed();
  }

  /** The group's offset in each queue, or -1. */
  List<Long> committed() {
    return withBrokers(
        (brokers, queues) -> {
          Map<MessageQueue, Long> offsets = new OffsetClient(brokers, group()).committed(queues);
          return queues.stream().map(queue -> offsets.getOrDefault(queue, -1L)).toList();
        });
  }

  void commit(long offset) {
    try (SourceConnection connection = connect(source())) {
      // Joining makes the group.
      new DrivenReader(connection, 0).close();
    }
    withBrokers(
        (brokers, queues) -> {
          new OffsetClient(brokers, group()).commit(Map.of(queues.getFirst(), offset));
          return null;
        });
  }

  static RemotingCommand call(BrokerClient brokers, MessageQueue queue, RemotingCommand request) {
    String broker = queue.getBrokerName();
    return brokers.requireSuccess(broker, brokers.exchange(broker, request), queue.getTopic());
  }

  <T> T withBrokers(BiFunction<BrokerClient, List<MessageQueue>, T> action) {
    RocketMqSourceSettings settings = source().build();
    try (NameServerClient nameServers = new NameServerClient(settings, List.of(name));
        BrokerClient brokers = new BrokerClient(settings, nameServers)) {
      return action.apply(brokers, nameServers.refresh().readable());
    }
  }
}
