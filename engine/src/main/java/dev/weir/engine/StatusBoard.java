package dev.weir.engine;

import dev.weir.api.Metrics;
import dev.weir.api.error.WeirException;
import dev.weir.engine.report.Health;
import dev.weir.engine.report.Status;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run's status, for other threads to read and as a gauge. The coordinator sets it. */
final class StatusBoard {
  private final Map<Status, Metrics.Gauge> gauges = new EnumMap<>(Status.class);
  private volatile Health health = new Health(Status.STARTING, null);

  StatusBoard(Metrics metrics) {
    for (Status status : Status.values()) {
      Metrics.Gauge gauge =
          metrics.gauge(
              "etl_pipeline_status",
              "1 for the pipeline's status",
              Map.of("status", status.toString()));
      gauge.set(status == health.status() ? 1 : 0);
      gauges.put(status, gauge);
    }
  }

  Health health() {
    return health;
  }

  void show(Status status, @Nullable WeirException cause) {
    if (status != health.status()) {
      gauges.forEach((each, gauge) -> gauge.set(each == status ? 1 : 0));
    }
    health = new Health(status, cause);
  }
}
