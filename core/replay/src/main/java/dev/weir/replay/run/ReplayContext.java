package dev.weir.replay.run;

import dev.weir.api.Metrics;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Type;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.plan.Plan;
import java.nio.file.Path;

/** The context that connectors get from a replay or a purge, outside a run of the engine. */
record ReplayContext(String pipeline, Path stateDirectory, Metrics metrics) implements SinkContext {
  /** Uses a subfolder, since the running pipeline may be appending to files in its own. */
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
