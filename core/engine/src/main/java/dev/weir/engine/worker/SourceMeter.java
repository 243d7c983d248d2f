package dev.weir.engine.worker;

import dev.weir.api.Metrics;
import java.util.Map;

/** The metrics of a run's source. Thread-safe. */
record SourceMeter(Metrics.Counter bytesRead, Metrics.Counter commits) {
  SourceMeter(Metrics metrics) {
    this(
        metrics.counter("etl_source_bytes_total", "Bytes polled, roughly", Map.of()),
        metrics.counter("etl_checkpoint_commits_total", "Commits of positions", Map.of()));
  }
}
