package dev.weir.engine.metrics;

import dev.weir.api.Metrics;
import dev.weir.api.report.Status;
import java.util.EnumMap;
import java.util.Map;

/** A gauge with one series for each status: 1 for the pipeline's status, and 0 for the others. */
public final class StatusGauge {
  private final Map<Status, Metrics.Gauge> gauges = new EnumMap<>(Status.class);

  public StatusGauge(Metrics metrics) {
    for (Status status : Status.values()) {
      gauges.put(
          status,
          metrics.gauge(
              "etl_pipeline_status",
              "1 for the pipeline's status",
              Map.of("status", status.toString())));
    }
  }

  public void set(Status status) {
    gauges.forEach((each, gauge) -> gauge.set(each == status ? 1 : 0));
  }
}
