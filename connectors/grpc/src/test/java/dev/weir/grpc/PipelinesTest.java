package dev.weir.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Pipeline;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Change;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.steps.StepPipeline;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.Ports;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class PipelinesTest {
  @TempDir static Path data;
  @AutoClose private final Receiver receiver = new Receiver();

  record Payment(long id, BigDecimal amount, Optional<String> note) {}

  @Test
  @Tag("exact-values")
  void valuesCrossWithTheirTypesAndAbsentIsNotNull() {
    List<Row> rows = List.of(WireTest.EVERY_KIND, Row.of("a", null), Row.of());
    try (DrivenSink<Row> sink =
        new DrivenSink<>(new WeirSink(receiver.start(data).sender().build()), Row.class, data)) {
      assertThat(sink.deliver(rows)).isEmpty();
    }
    List<Row> stored = receiver.stored.rows();
    assertThat(stored.getFirst()).containsExactlyEntriesOf(WireTest.EVERY_KIND);
    assertThat(stored.subList(1, 3)).isEqualTo(rows.subList(1, 3));
  }

  @Test
  void javaRecordsCrossOnBothSides() {
    receiver.start(
        Pipeline.named("typed")
            .from(new WeirSource(receiver.settings.build()), WeirSource.records(Payment.class))
            .to(receiver.stored, Payment.class)
            .dataDirectory(data));
    ExitReport report =
        Pipeline.named("payments")
            .from(MemorySource.of("{\"id\":1,\"amount\":1.50}"), Json.lines(Payment.class))
            .to(new WeirSink(receiver.sender().build()), Payment.class)
            .dataDirectory(data)
            .start()
            .await();
    assertThat(report.failure()).isNull();
    assertThat(receiver.stored.rows())
        .containsExactly(Row.of("id", 1L, "amount", new BigDecimal("1.50")));
  }

  @Test
  void errorsArriveWithTheirDetailsForStepsToUse(@TempDir Path folder) throws IOException {
    String yaml =
        """
        source: { weir: { listen: '%s', secret: open sesame } }
        steps:
          - filter: code == 'record.decode.failed'
          - set: { text: original.value.text, at: position.offset }
          - select: [pipeline, stage, at, text]
        sink: { file: { path: seen.jsonl } }
        """
            .formatted(receiver.address);
    Path file = Files.writeString(folder.resolve("triage.yaml"), yaml);
    receiver.start(StepPipeline.load(file, Defaults.STANDARD.withDataDirectory(data)).pipeline());
    ExitReport report =
        from(MemorySource.of("{\"id\":1}", "{broken"), new ScriptedSink())
            .errorsTo(new WeirSink(receiver.sender().build()))
            .start()
            .await();
    receiver.close();
    assertThat(report.counts().errors()).isOne();
    assertThat(Files.readAllLines(folder.resolve("seen.jsonl")))
        .containsExactly(
            "{\"pipeline\":\"out\",\"stage\":\"decode\",\"at\":1,\"text\":\"{broken\"}");
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void batchesAreSharedAmongTheTargetsThatAreUp() {
    try (Receiver second = new Receiver().start(data)) {
      List<String> targets =
          List.of("127.0.0.1:" + Ports.free(), receiver.start(data).address, second.address);
      Sink sink =
          new WeirSink(
              receiver
                  .sender()
                  .targets(targets)
                  .batch(new Batching(1, 1 << 20, Duration.ZERO))
                  .build());
      MemorySource source =
          MemorySource.of(
              IntStream.range(0, 10).mapToObj(id -> "{\"id\":" + id + "}").toArray(String[]::new));

      assertThat(from(source, sink).start().await().failure()).isNull();

      assertThat(List.of(receiver.stored.rows(), second.stored.rows())).noneMatch(List::isEmpty);
      assertThat(Stream.concat(receiver.stored.rows().stream(), second.stored.rows().stream()))
          .hasSize(10)
          .doesNotHaveDuplicates();
      assertThat(from(source, sink).check().failure()).hasMessageContaining(targets.getFirst());
    }
  }

  @Test
  void aReceiverThatStopsShowsWithNothingToWrite() {
    try (DrivenSink<Row> sink =
        new DrivenSink<>(new WeirSink(receiver.start(data).sender().build()), Row.class, data)) {
      receiver.close();

      assertThatThrownBy(sink::refresh).hasMessageContaining("transport.connection.failed");
    }
  }

  @Test
  void aChangeStreamIsRefused() {
    MemorySource changes =
        new MemorySource(1)
            .addChange(new Change(Change.Operation.DELETE, "t", Row.of("id", 1L), 1), null)
            .end();
    assertThat(from(changes, new WeirSink(receiver.sender().build())).start().await().failure())
        .hasMessageContainingAll("core.configuration.invalid", "change stream");
  }

  @Test
  void aPipelineCannotBeItsOwnErrorDestination() {
    Pipeline<Row> loop =
        Pipeline.named("loop")
            .from(new WeirSource(receiver.settings.build()), WeirSource.records(Row.class))
            .to(receiver.stored, Row.class)
            .errorsTo(new WeirSink(receiver.sender().build()))
            .dataDirectory(data);
    assertThatThrownBy(loop::start).hasMessageContaining("would read the error records");
  }

  @Test
  void aPortThatIsTakenIsAConfigurationError() {
    WeirSource again = new WeirSource(receiver.start(data).settings.build());
    assertThatThrownBy(() -> again.connect(new TestContext(data)))
        .hasMessageContainingAll("core.configuration.invalid", "setting: listen");
  }

  private static Pipeline<Row> from(Source source, Sink sink) {
    return Pipeline.named("out")
        .from(source, Json.lines(Row.class))
        .to(sink, Row.class)
        .dataDirectory(data);
  }
}
