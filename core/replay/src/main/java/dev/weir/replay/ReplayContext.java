package dev.weir.replay;

import dev.weir.api.Metrics;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Type;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.plan.Plan;
import java.nio.file.Path;

/** What connectors are told outside a run of the engine. */
record ReplayContext(String pipeline, Path stateDirectory, Metrics metrics) implements SinkContext {
  /** The folder is not the pipeline's own, in which a run may have appends under way. */
  static ReplayContext of(Plan<?, ?> plan) {
    return new ReplayContext(
        plan.name(),
        plan.stateDirectory().resolve("replay"),
        new PipelineMetrics(new MetricRegistry(), plan.name()));
  }

  @Override
  public Type.Struct recordType() {
    return Type.Struct.OPEN;
  }
}
