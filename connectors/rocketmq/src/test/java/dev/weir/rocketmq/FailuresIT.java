package dev.weir.rocketmq;

import static dev.weir.rocketmq.TestTopic.connect;
import static dev.weir.rocketmq.TestTopic.deliverAll;
import static dev.weir.rocketmq.TestTopic.failureOf;
import static dev.weir.rocketmq.TestTopic.headerOf;
import static dev.weir.rocketmq.TestTopic.numbers;
import static dev.weir.rocketmq.TestTopic.open;
import static dev.weir.rocketmq.TestTopic.sinkOf;
import static dev.weir.rocketmq.TestTopic.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.RocketMqServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * On a broker with ACL that tests may disturb. It is also a second broker of the shared cluster.
 */
final class FailuresIT {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int RECORDS = Integer.getInteger("weir.rocketmq.records", 8_000);
  private static final RecoverySettings EAGER =
      RecoverySettings.DEFAULT.withDelays(Duration.ofMillis(200), Duration.ofSeconds(1));

  private static RocketMqServer server;

  private final TestTopic topic = TestTopic.create(server, 4);

  @BeforeAll
  static void startServer() {
    server =
        RocketMqServer.builder()
            .acl()
            .joining(RocketMqServer.shared())
            .property("brokerRole", "SYNC_MASTER")
            .property("slaveTimeout", "10")
            .start();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void wrongCredentialsAndMissingPermissionsShareACodeButAreToldApart() {
    Secret wrong = Secret.of("not-the-secret");
    TestTopic denied = new TestTopic(server, "denied-topic");
    server.createTopic(denied.name(), 1);

    assertThat(
            failureOf(Errors.CREDENTIALS_INVALID, () -> connect(topic.source().secretKey(wrong)))
                .render(true))
        .doesNotContain("not-the-secret");
    failureOf(Errors.CREDENTIALS_INVALID, () -> open(topic.sink().secretKey(wrong)));
    var anonymous = RocketMqSinkSettings.builder().nameServers(server.nameServer());
    failureOf(Errors.CREDENTIALS_INVALID, () -> open(anonymous.topic(topic.name())));
    failureOf(Errors.PERMISSION_DENIED, () -> deliverAll(denied.source()));
    try (DrivenSink<Row> sink = open(denied.sink())) {
      failureOf(Errors.PERMISSION_DENIED, () -> sink.deliver(List.of(Row.of(), Row.of())));
    }
  }

  @Test
  @Tag("at-least-once")
  void anUncertainOutcomeIsNoDeliveryAndIsSentAgainWithTheSameKeys() {
    try (DrivenSink<Row> sink = open(topic.sink())) {
      Block block = sink.seal(List.of(Row.of("n", 1L), Row.of("n", 2L)));
      server.set("inSyncReplicas", "2");
      try {
        assertThat(failureOf(RocketMqErrors.SEND_UNCERTAIN, () -> sink.write(block, "token")))
            .hasMessageContaining("FLUSH_SLAVE_TIMEOUT");
      } finally {
        server.set("inSyncReplicas", "1");
      }
      assertThat(sink.write(block, "token")).isEqualTo(WriteResult.WRITTEN);
    }

    Map<String, List<Payload>> byKey =
        topic.messages().stream().collect(groupingBy(each -> new String(each.key(), UTF_8)));
    assertThat(byKey).hasSize(2);
    byKey.forEach(
        (key, copies) -> {
          assertThat(copies)
              .extracting(copy -> headerOf(copy, "UNIQ_KEY"))
              .containsExactly(key, key);
          assertThat(text(copies.getFirst())).isEqualTo(text(copies.getLast()));
        });
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aSystemErrorIsNeitherRepeatedNorBlamedOnRows() {
    server.set("startAcceptSendRequestTimeStamp", Long.toString(Long.MAX_VALUE));
    try (DrivenSink<Row> sink = open(topic.sink())) {
      WeirException failure =
          failureOf(RocketMqErrors.SEND_FAILED, () -> sink.deliver(List.of(Row.of(), Row.of())));

      assertThat(failure.field(ErrorField.SERVER_CODE)).isEqualTo("1");
      assertThat(failure.failureClass()).isEqualTo(FailureClass.FATAL);
    } finally {
      server.set("startAcceptSendRequestTimeStamp", "0");
    }
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void tooFewReplicasInSyncAreAnOutageThatEndsByItselfWithNoDuplicate(@TempDir Path data) {
    MemorySource input = new MemorySource(1).add(0, numbers(0, 10)).end();
    // Only then does the broker count its replicas before it stores a message.
    server.set("enableSlaveActingMaster", "true");
    server.set("inSyncReplicas", "2");
    try (RunningPipeline writer = start("writer", input, sinkOf(topic.sink()), data)) {
      until(() -> writer.status() == Status.RECOVERING || writer.report().isDone());
      assertThat(writer.health().cause()).hasMessageContaining("too few replicas in sync");
      server.set("inSyncReplicas", "1");

      assertThat(writer.await().failure()).isNull();
    } finally {
      server.set("inSyncReplicas", "1");
      server.set("enableSlaveActingMaster", "false");
    }

    assertThat(topic.messages()).map(TestTopic::text).isEqualTo(numbers(0, 10));
  }

  @Test
  void aGroupThatTheBrokerWillNotCreateIsNotFound() {
    server.set("autoCreateSubscriptionGroup", "false");
    try {
      assertThat(failureOf(Errors.NOT_FOUND, () -> deliverAll(topic.source())))
          .hasMessageContaining("consumer group");
    } finally {
      server.set("autoCreateSubscriptionGroup", "true");
    }
  }

  @Test
  @Tag("at-least-once")
  void aFrozenBrokerIsNoticedWhilePausedAndTheOtherBrokersShareIsNotSentAgain() {
    RocketMqServer.shared().createTopic(topic.name(), 4);
    TestTopic both = new TestTopic(RocketMqServer.shared(), topic.name());
    Duration timeout = Duration.ofSeconds(3);
    try (DrivenSink<Row> sink = open(both.sink().key("n").brokerTimeout(timeout));
        SourceConnection connection = connect(both.source().brokerTimeout(timeout));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      Block block = sink.seal(LongStream.range(0, 80).mapToObj(n -> Row.of("n", n)).toList());
      server.freeze();
      try {
        CompletableFuture<?> write =
            CompletableFuture.runAsync(
                () -> failureOf(Errors.RESPONSE_TIMEOUT, () -> sink.write(block, "token")));
        failureOf(Errors.RESPONSE_TIMEOUT, () -> reader.pollWantingNothing(PATIENCE));
        write.join();
        failureOf(Errors.RESPONSE_TIMEOUT, sink::refresh);
      } finally {
        server.thaw();
      }
      assertThat(sink.write(block, "token")).isEqualTo(WriteResult.WRITTEN);
    }

    Set<Lane> frozenLanes = topic.messages().stream().map(Payload::lane).collect(toSet());
    List<Payload> all = both.messages();
    assertThat(all.stream().map(TestTopic::text).distinct())
        .containsExactlyInAnyOrderElementsOf(numbers(0, 80));
    assertThat(all.stream().filter(each -> !frozenLanes.contains(each.lane())).map(TestTopic::text))
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }

  @Test
  @Tag("at-least-once")
  @Tag("outage-is-not-bad-data")
  void killedAndRestartedUnderLoadTheServerLosesNoRecordAndMakesNoErrorRecord(@TempDir Path data) {
    MemorySource input = new MemorySource(1).add(0, numbers(0, RECORDS * 3 / 4));
    ScriptedSink output = new ScriptedSink();
    Source source = new RocketMqSource(topic.source().build());
    Sink sink = sinkOf(topic.sink().key("n").batch(new Batching(100, 1 << 20, Duration.ZERO)));
    try (RunningPipeline reader = start("reader", source, output, data);
        RunningPipeline writer = start("writer", input, sink, data)) {
      until(() -> reader.counts().written() >= RECORDS / 20);
      server.kill();
      input.add(0, numbers(RECORDS * 3 / 4, RECORDS));
      until(() -> reader.status() == Status.RECOVERING);
      server.restart();
      until(
          () ->
              reader.counts().written() >= RECORDS
                  && new HashSet<>(output.column("n")).size() == RECORDS);

      for (RunningPipeline pipeline : List.of(writer, reader)) {
        pipeline.stop();
        ExitReport report = pipeline.await();
        assertThat(report.failure()).isNull();
        assertThat(report.counts().errors()).isZero();
      }
    }
    assertThat(input.committed(0)).isEqualTo(RECORDS);
  }

  private static RunningPipeline start(String name, Source source, Sink sink, Path data) {
    return Pipeline.named(name)
        .from(source, Json.lines(Row.class))
        .to(sink, Row.class)
        .threads(2)
        .checkpoint(CheckpointSettings.DEFAULT.withInterval(Duration.ofMillis(50)))
        .recovery(EAGER)
        .dataDirectory(data)
        .start();
  }

  private static void until(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(10)).atMost(PATIENCE).until(condition);
  }
}
