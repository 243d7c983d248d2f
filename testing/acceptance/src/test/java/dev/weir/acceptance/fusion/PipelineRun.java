package dev.weir.acceptance.fusion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.factory.FactoryContext;
import dev.weir.api.factory.NoSettings;
import dev.weir.api.factory.SinkFactory;
import dev.weir.api.factory.SourceFactory;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.steps.StepPipeline;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.yaml.Defaults;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A finished run of a pipeline file whose source is {@code messages}, and sink {@code recording}.
 */
public record PipelineRun(
    ExitReport report, List<Row> errors, long fusedPayloads, long compilations) {
  private static final String FUSION = "weir.fusion";
  private static final ScopedValue<Source> SOURCE = ScopedValue.newInstance();
  private static final ScopedValue<Sink> SINK = ScopedValue.newInstance();

  /** Runs to the source's end, with this value of the system property {@code weir.fusion}. */
  static PipelineRun of(Pipeline<Row> pipeline, String fusion) {
    ScriptedSink errors =
        new ScriptedSink().batching(new Batching(100_000, 1 << 26, Duration.ofHours(1)));
    System.setProperty(FUSION, fusion);
    try (RunningPipeline running = pipeline.errorsTo(errors).start()) {
      ExitReport report = running.await();
      return new PipelineRun(
          report,
          errors.rows(),
          count(running, "etl_fused_payloads"),
          count(running, "etl_fused_compilations"));
    } finally {
      System.clearProperty(FUSION);
    }
  }

  private static long count(RunningPipeline running, String counter) {
    return running.metrics().stream()
        .filter(metric -> metric.getMetadata().getName().equals(counter))
        .mapToLong(
            metric -> (long) ((CounterSnapshot) metric).getDataPoints().getFirst().getValue())
        .sum();
  }

  /** {@code sections} are those of a pipeline file, without its source. */
  static Pipeline<Row> load(Path directory, String sections, Source source, Sink sink)
      throws IOException {
    Path file =
        Files.writeString(directory.resolve("fusion.yaml"), "source: messages\n" + sections);
    Defaults defaults = Defaults.STANDARD.withDataDirectory(directory);
    return ScopedValue.where(SOURCE, source)
        .where(SINK, sink)
        .call(() -> StepPipeline.load(file, defaults).pipeline());
  }

  static MemorySource sourceOf(List<byte[]> messages) {
    MemorySource source = new MemorySource(1);
    for (int i = 0; i < messages.size(); i++) {
      source.add(0, ("key" + i).getBytes(UTF_8), messages.get(i), List.of());
    }
    return source.end();
  }

  public static final class Messages implements SourceFactory<NoSettings> {
    @Override
    public String name() {
      return "messages";
    }

    @Override
    public Class<NoSettings> settingsType() {
      return NoSettings.class;
    }

    @Override
    public Object newSettings(Object[] components) {
      return new NoSettings();
    }

    @Override
    public Source create(NoSettings settings, FactoryContext context) {
      return SOURCE.get();
    }
  }

  public static final class Recording implements SinkFactory<NoSettings> {
    @Override
    public String name() {
      return "recording";
    }

    @Override
    public Class<NoSettings> settingsType() {
      return NoSettings.class;
    }

    @Override
    public Object newSettings(Object[] components) {
      return new NoSettings();
    }

    @Override
    public Sink create(NoSettings settings, FactoryContext context) {
      return SINK.get();
    }
  }
}
