package dev.weir.server.supervisor;

import dev.weir.PipelineInternals;
import dev.weir.RunningPipeline;
import dev.weir.api.report.ExitReport;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A run of one version of a file, which may have ended, and its gauges. Thread-safe. */
public record ManagedRun(
    PipelineVersion definition, RunningPipeline running, CompletableFuture<ExitReport> report) {

  public boolean isLive() {
    return !report.isDone();
  }

  /** The series of a gauge. There are none once the run has ended, since they are then stale. */
  public List<GaugeDataPointSnapshot> gauge(String name) {
    return isLive() ? PipelineInternals.metricRegistry(running).series(name) : List.of();
  }

  public TimeSeries.Lag lag() {
    List<GaugeDataPointSnapshot> lanes = gauge("etl_source_lag_records");
    return new TimeSeries.Lag(
        lanes.isEmpty() ? null : (Long) Math.round(sum(lanes)),
        Math.round(sum(gauge("etl_checkpoint_watermark_age_seconds")) * 1e3) / 1e3);
  }

  private static double sum(List<GaugeDataPointSnapshot> series) {
    return series.stream().mapToDouble(GaugeDataPointSnapshot::getValue).sum();
  }
}
