package dev.weir.mqtt;

import static dev.weir.mqtt.TestTopic.numbers;
import static dev.weir.mqtt.TestTopic.payloadsOf;
import static dev.weir.mqtt.TestTopic.pipeline;
import static dev.weir.mqtt.TestTopic.texts;
import static dev.weir.mqtt.TestTopic.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.RunningPipeline;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.MosquittoServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What bounds the source's rate and its memory. */
final class FlowIT {
  private static final Duration NEVER = Duration.ofHours(1);

  @TempDir Path state;

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  void aNarrowWindowWaitsForNeitherTheLingerNorTheCheckpointInterval(String version) {
    try (MosquittoServer server = MosquittoServer.start("max_inflight_messages 20")) {
      TestTopic topic = new TestTopic(server.url(), version).subscribed(state);
      topic.publish(numbers(0, 3_000));
      ScriptedSink sink = new ScriptedSink().batching(new Batching(10_000, 8 << 20, NEVER));

      try (RunningPipeline running =
          pipeline("window", new MqttSource(topic.endless().build()), sink, state)
              .checkpoint(CheckpointSettings.DEFAULT.withInterval(NEVER))
              .start()) {
        until(() -> running.counts().written() == 3_000);
        running.stop();
        assertThat(running.await().failure()).isNull();
      }

      assertThat(sink.column("n")).isEqualTo(LongStream.range(0, 3_000).boxed().toList());
      assertThat(topic.read(topic.source(), state)).isEmpty();
    }
  }

  @Test
  void aFiniteRunDoesNotTakeAFullWindowForTheEnd() {
    try (MosquittoServer server = MosquittoServer.start("max_inflight_messages 1")) {
      TestTopic topic = new TestTopic(server.url(), "3.1.1").subscribed(state);
      topic.publish(numbers(0, 3));
      ScriptedSink slow =
          new ScriptedSink()
              .always(
                  call -> {
                    await().pollDelay(Duration.ofMillis(200)).until(() -> true);
                    return SinkScript.ACCEPT.answer(call);
                  });

      ExitReport report =
          pipeline("finite", new MqttSource(topic.source().build()), slow, state).start().await();

      assertThat(report.failure()).isNull();
      assertThat(slow.column("n")).containsExactly(0L, 1L, 2L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  @Tag("bounded-memory")
  void withoutCommitsTheBytesHeldAreBoundedAndTheConnectionLives(String version) {
    TestTopic topic = TestTopic.shared(version).subscribed(state);
    int count = 800;
    topic.publish(IntStream.range(0, count).mapToObj(n -> n + " ".repeat(100_000)).toList());
    TestContext context = new TestContext(state);

    try (DrivenReader reader =
        topic.reader(topic.source().keepAlive(Duration.ofSeconds(2)), context)) {
      long start = System.nanoTime();
      List<PolledBatch> held = new ArrayList<>(List.of(reader.nextWithPayloads()));
      held.addAll(reader.pollUntil(() -> System.nanoTime() - start > 4_500_000_000L));

      assertThat(held.stream().mapToLong(PolledBatch::retainedBytes).sum())
          .isLessThan(context.workerBudgetBytes() * 6 / 10);
      assertThat(reader.isExhausted()).isFalse();
      held.forEach(reader::deliver);
      held.addAll(reader.deliverToEnd());
      assertThat(payloadsOf(held)).hasSize(count);
    }
  }

  @Test
  @Tag("bounded-memory")
  void aBacklogOfMoreMessagesThanTheWindowComesWhole() {
    TestTopic topic = TestTopic.shared("5").subscribed(state).publish(numbers(0, 70_000));

    assertThat(texts(topic.read(topic.source(), state))).isEqualTo(numbers(0, 70_000));
  }
}
