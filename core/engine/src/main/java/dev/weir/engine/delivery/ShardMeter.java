package dev.weir.engine.delivery;

import dev.weir.api.Metrics;
import dev.weir.api.error.FailureClass;
import dev.weir.engine.metrics.PipelineMetrics;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** The metrics of one shard. Thread-safe. */
public final class ShardMeter {
  final Map<String, String> labels;
  final Metrics.Counter retries;
  final Metrics.Counter batches;
  final Metrics.Gauge queued;
  final LongConsumer writeTime;
  private final Consumer<FailureClass> errors;

  ShardMeter(PipelineMetrics metrics, String sink, int shard) {
    labels = Map.of("stage", sink, "shard", Integer.toString(shard));
    retries = metrics.counter("etl_sink_retries_total", "Writes sent again", labels);
    batches = metrics.counter("etl_sink_batches_total", "Sealed batches delivered", labels);
    queued = metrics.gauge("etl_sink_queue_batches", "Sealed batches not yet delivered", labels);
    writeTime = metrics.timer("etl_sink_write_seconds", "The time that a write takes", labels);
    errors = metrics.errorCounter("etl_sink_errors_total", "Failed writes and bad rows", labels);
  }

  public void countError(FailureClass failureClass) {
    errors.accept(failureClass);
  }
}
