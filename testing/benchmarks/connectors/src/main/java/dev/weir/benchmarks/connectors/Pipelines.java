package dev.weir.benchmarks.connectors;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.format.Decoding;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.json.Json;
import java.nio.file.Path;

/** Weir's side of a comparison. */
final class Pipelines {
  private static final Path DATA =
      Path.of(System.getProperty("java.io.tmpdir"), "weir-benchmark-connectors");

  private Pipelines() {}

  /**
   * JSON orders from a source to a sink, with default settings. Pipelines that run at once need
   * different names.
   */
  static Pipeline<Order> between(String name, Source source, Sink sink) {
    return between(name, source, Json.lines(Order.class), sink);
  }

  static Pipeline<Order> between(String name, Source source, Decoding<Order> decoding, Sink sink) {
    return Pipeline.named(name).from(source, decoding).to(sink, Order.class).dataDirectory(DATA);
  }

  /** Starts a pipeline that takes calls, and waits until it does. */
  static RunningPipeline startService(Pipeline<Order> pipeline) throws InterruptedException {
    RunningPipeline running = pipeline.start();
    while (!running.health().isReady() && !running.report().isDone()) {
      Thread.sleep(1);
    }
    return running;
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
