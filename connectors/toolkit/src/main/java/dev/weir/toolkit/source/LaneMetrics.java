package dev.weir.toolkit.source;

import dev.weir.api.Metrics;
import dev.weir.api.source.Lane;
import java.util.Map;

/** The metrics of a lane whose offsets count messages. */
public final class LaneMetrics {
  private LaneMetrics() {}

  public static Metrics.Gauge lag(Metrics metrics, Lane lane) {
    return metrics.gauge(
        "etl_source_lag_records", "Offsets that are yet to be read.", labels(lane));
  }

  public static Metrics.Counter skipped(Metrics metrics, Lane lane) {
    return metrics.counter(
        "etl_source_offsets_skipped_total", "Offsets that were gone unread.", labels(lane));
  }

  private static Map<String, String> labels(Lane lane) {
    return Map.of("lane", lane.toString());
  }
}
