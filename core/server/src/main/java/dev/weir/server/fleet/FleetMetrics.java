package dev.weir.server.fleet;

import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.metrics.StatusGauge;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.List;

/** The series of all pipelines. Each run has a registry of its own, which goes when it does. */
public final class FleetMetrics {
  private FleetMetrics() {}

  /** A family comes once for each pipeline that has it; the text format's writer joins them. */
  public static MetricSnapshots scrape(Fleet fleet) {
    List<MetricSnapshot> families = new ArrayList<>();
    MetricRegistry resting = new MetricRegistry();
    for (ManagedPipeline pipeline : fleet.pipelines()) {
      ManagedRun run = pipeline.run();
      boolean isLive = run != null && run.isLive();
      if (run != null) {
        // The totals of a run that has ended hold, but its gauges would raise alarms for ever.
        run.running().metrics().stream()
            .filter(family -> isLive || !(family instanceof GaugeSnapshot))
            .forEach(families::add);
      }
      if (!isLive) {
        new StatusGauge(new PipelineMetrics(resting, pipeline.name()))
            .set(pipeline.health().status());
      }
    }
    resting.scrape().forEach(families::add);
    if (fleet.role() == Fleet.Role.SUPERVISOR) {
      families.add(
          GaugeSnapshot.builder()
              .name("etl_server_invalid_files")
              .help("Pipeline files whose present contents are not in use")
              .dataPoint(
                  GaugeDataPointSnapshot.builder().value(fleet.invalidFiles().size()).build())
              .build());
    }
    return new MetricSnapshots(families);
  }
}
