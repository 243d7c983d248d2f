package dev.weir.benchmarks.connectors;

import dev.weir.Pipeline;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.engine.report.ExitReport;
import dev.weir.json.Json;
import java.nio.file.Path;

/** Weir's side of a comparison. */
final class Pipelines {
  private static final Path DATA =
      Path.of(System.getProperty("java.io.tmpdir"), "weir-benchmark-connectors");

  private Pipelines() {}

  /** JSON orders from a source to a sink, with default settings. Running ones differ in name. */
  static Pipeline<Order> between(String name, Source source, Sink sink) {
    return Pipeline.named(name)
        .from(source, Json.lines(Order.class))
        .to(sink, Order.class)
        .dataDirectory(DATA);
  }

  /** Times a pipeline whose source is finite, from its start to its end. */
  static void time(Source source, Sink sink, Stopwatch stopwatch) throws Exception {
    stopwatch.time(
        () -> {
          ExitReport report = between("timed", source, sink).start().await();
          if (report.failure() != null) {
            throw report.failure();
          }
        });
  }
}
