package dev.weir.server.supervisor;

import static java.util.Objects.requireNonNull;

import dev.weir.PipelineInternals;
import dev.weir.RunningPipeline;
import dev.weir.api.report.ExitReport;
import io.prometheus.metrics.model.snapshots.DataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A run of one version of a file, which may have ended, and its gauges. Thread-safe. */
public record ManagedRun(
    PipelineVersion definition, RunningPipeline running, CompletableFuture<ExitReport> report) {
  /** A shard of a sink, or of the error destination. */
  public record Shard(String stage, int index, long queuedBatches, List<Replica> replicas) {}

  /** A server of a shard. */
  public record Replica(String name, boolean isBreakerOpen) {}

  ManagedRun(PipelineVersion definition, RunningPipeline running) {
    this(definition, running, running.report());
  }

  public boolean isLive() {
    return !report.isDone();
  }

  public TimeSeries.Lag lag() {
    List<GaugeDataPointSnapshot> lanes = series("etl_source_lag_records");
    return new TimeSeries.Lag(
        lanes.isEmpty() ? null : (Long) Math.round(sum(lanes)),
        Math.round(sum(series("etl_checkpoint_watermark_age_seconds")) * 1e3) / 1e3);
  }

  /** The number of open circuit breakers, in all sinks and the error destination. */
  public long openBreakers() {
    return series("etl_sink_replica_healthy").stream().filter(each -> each.getValue() == 0).count();
  }

  /** Empty until the stage is connected, and after the run. */
  public List<Shard> shardsOf(String stage) {
    return series("etl_sink_queue_batches").stream()
        .filter(queue -> label(queue, "stage").equals(stage))
        .map(this::shard)
        .sorted(Comparator.comparingInt(Shard::index))
        .toList();
  }

  private Shard shard(GaugeDataPointSnapshot queue) {
    String stage = label(queue, "stage");
    String index = label(queue, "shard");
    List<Replica> replicas =
        series("etl_sink_replica_healthy").stream()
            .filter(each -> label(each, "stage").equals(stage))
            .filter(each -> label(each, "shard").equals(index))
            .map(each -> new Replica(label(each, "replica"), each.getValue() == 0))
            .toList();
    return new Shard(stage, Integer.parseInt(index), Math.round(queue.getValue()), replicas);
  }

  /** The gauges of a run that has ended are stale. */
  private List<GaugeDataPointSnapshot> series(String gauge) {
    return isLive() ? PipelineInternals.metricRegistry(running).series(gauge) : List.of();
  }

  private static double sum(List<GaugeDataPointSnapshot> series) {
    return series.stream().mapToDouble(GaugeDataPointSnapshot::getValue).sum();
  }

  private static String label(DataPointSnapshot series, String name) {
    return requireNonNull(series.getLabels().get(name));
  }
}
