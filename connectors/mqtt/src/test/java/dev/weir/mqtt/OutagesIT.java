package dev.weir.mqtt;

import static dev.weir.mqtt.TestTopic.failureOf;
import static dev.weir.mqtt.TestTopic.numbers;
import static dev.weir.mqtt.TestTopic.open;
import static dev.weir.mqtt.TestTopic.pipeline;
import static dev.weir.mqtt.TestTopic.sinkOf;
import static dev.weir.mqtt.TestTopic.texts;
import static dev.weir.mqtt.TestTopic.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.RunningPipeline;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.ArtemisServer;
import dev.weir.testservers.MosquittoServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class OutagesIT {
  private static final int RECORDS = Integer.getInteger("weir.mqtt.records", 6_000);

  @TempDir Path data;

  @Test
  @Tag("at-least-once")
  @Tag("outage-is-not-bad-data")
  void killedAndRestartedUnderLoadABrokerWithAJournalLosesNoRecordAndMakesNoErrorRecord() {
    try (ArtemisServer server = ArtemisServer.start();
        Flow first = new Flow(new TestTopic(server.url(), "5"), data);
        Flow second = new Flow(new TestTopic(server.url(), "3.1.1"), data)) {
      List<Flow> flows = List.of(first, second);
      flows.forEach(flow -> flow.input.add(0, numbers(0, RECORDS * 3 / 4)));
      until(() -> flows.stream().allMatch(flow -> flow.reader.counts().written() >= RECORDS / 20));

      server.kill();
      flows.forEach(flow -> flow.input.add(0, numbers(RECORDS * 3 / 4, RECORDS)));
      until(() -> flows.stream().allMatch(flow -> flow.reader.status() == Status.RECOVERING));
      server.restart();

      flows.forEach(Flow::assertComplete);
    }
  }

  @Test
  @Tag("at-least-once")
  void aBrokerThatRestartsWithoutItsSessionsStopsThePipeline() {
    try (MosquittoServer server = MosquittoServer.start();
        Flow flow = new Flow(new TestTopic(server.url(), "5"), data)) {
      server.restart();

      assertThat(flow.reader.await().failure().descriptor()).isEqualTo(MqttErrors.SESSION_LOST);
    }
  }

  @Test
  void aBrokerThatDiesShowsWithNothingToWriteUntilItIsBack() {
    try (MosquittoServer server = MosquittoServer.start();
        DrivenSink<Row> sink = open(new TestTopic(server.url(), "5").sink())) {
      server.kill();
      await()
          .atMost(TestTopic.PATIENCE)
          .untilAsserted(() -> failureOf(Errors.CONNECTION_FAILED, sink::refresh));

      server.restart();
      sink.refresh();
    }
  }

  @Test
  void aFrozenBrokerIsAnOutageAndNotTheEnd() {
    try (MosquittoServer server = MosquittoServer.start()) {
      TestTopic topic = new TestTopic(server.url(), "5");
      Duration timeout = Duration.ofSeconds(2);
      try (DrivenSink<Row> sink = open(topic.sink().brokerTimeout(timeout));
          DrivenReader reader =
              topic.reader(topic.source().keepAlive(timeout), new TestContext(data))) {
        Block block = sink.seal(LongStream.range(0, 500).mapToObj(n -> Row.of("n", n)).toList());
        server.freeze();
        CompletableFuture<?> write =
            CompletableFuture.runAsync(
                () -> failureOf(Errors.RESPONSE_TIMEOUT, () -> sink.write(block, "token")));
        failureOf(Errors.CONNECTION_FAILED, reader::readToEnd);
        write.join();
        server.thaw();
        assertThat(sink.write(block, "token")).isEqualTo(WriteResult.WRITTEN);
      }
      assertThat(texts(topic.read(topic.source(), data)))
          .endsWith(numbers(0, 500).toArray(String[]::new));
    }
  }

  /** A pipeline into a topic, and one out of it. */
  private static final class Flow implements AutoCloseable {
    final MemorySource input = new MemorySource(1);
    final ScriptedSink output = new ScriptedSink();
    final TestTopic topic;
    final RunningPipeline reader;
    final RunningPipeline writer;

    Flow(TestTopic topic, Path data) {
      this.topic = topic;
      Source source = new MqttSource(topic.endless().build());
      reader = pipeline("from-" + topic.name(), source, output, data).start();
      until(() -> reader.status() == Status.RUNNING);
      Sink sink = sinkOf(topic.sink().batch(new Batching(200, 1 << 20, Duration.ZERO)));
      writer = pipeline("to-" + topic.name(), input, sink, data).start();
    }

    void assertComplete() {
      until(
          () ->
              reader.counts().written() >= RECORDS
                  && new HashSet<>(output.column("n")).size() == RECORDS);
      for (RunningPipeline running : List.of(writer, reader)) {
        running.stop();
        ExitReport report = running.await();
        assertThat(report.failure()).isNull();
        assertThat(report.counts().errors()).isZero();
      }
      assertThat(input.committed(0)).isEqualTo(RECORDS);
      System.out.printf(
          "MQTT %s: %d records, %d duplicates%n",
          topic.version(), RECORDS, output.rows().size() - RECORDS);
    }

    @Override
    public void close() {
      writer.close();
      reader.close();
    }
  }
}
