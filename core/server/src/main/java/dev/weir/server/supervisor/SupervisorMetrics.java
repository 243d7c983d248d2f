package dev.weir.server.supervisor;

import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.metrics.StatusGauge;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.List;

/** Joins the metrics of all pipelines, each of whose runs has its own registry. */
public final class SupervisorMetrics {
  private SupervisorMetrics() {}

  /** A metric family occurs once for each pipeline; the text writer merges them. */
  public static MetricSnapshots scrape(PipelineSupervisor supervisor) {
    List<MetricSnapshot> families = new ArrayList<>();
    MetricRegistry ofIdlePipelines = new MetricRegistry();
    for (ManagedPipeline pipeline : supervisor.pipelines()) {
      ManagedRun run = pipeline.run();
      boolean isLive = run != null && run.isLive();
      if (run != null) {
        // An ended run keeps its counters. Its stale gauges would raise alerts for ever.
        run.running().metrics().stream()
            .filter(family -> isLive || !(family instanceof GaugeSnapshot))
            .forEach(families::add);
      }
      if (!isLive) {
        new StatusGauge(new PipelineMetrics(ofIdlePipelines, pipeline.name()))
            .set(pipeline.health().status());
      }
    }
    ofIdlePipelines.scrape().forEach(families::add);
    if (supervisor.isServing()) {
      families.add(
          GaugeSnapshot.builder()
              .name("etl_server_invalid_files")
              .help("Pipeline files whose present contents are not in use")
              .dataPoint(
                  GaugeDataPointSnapshot.builder().value(supervisor.invalidFiles().size()).build())
              .build());
    }
    return new MetricSnapshots(families);
  }
}
