package dev.weir;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.engine.metrics.MetricRegistry;
import java.util.Optional;
import java.util.function.Consumer;

/** The hooks that Weir's own modules need on a pipeline. Not API: it may change in any release. */
public final class PipelineInternals {
  private PipelineInternals() {}

  /** Limits the default memory budget, so that this many pipelines use at most half of the heap. */
  public static void shareHeap(Pipeline<?> pipeline, int pipelinesInProcess) {
    pipeline.options.pipelinesInProcess = pipelinesInProcess;
  }

  /** Lets {@code locator} add a file and line to the failure that ends a run. */
  public static void locateFailures(Pipeline<?> pipeline, Consumer<WeirException> locator) {
    pipeline.options.locateFailure = locator;
  }

  /**
   * Declares that all stages come from a pipeline file. The command may then replay the pipeline's
   * error records, and the pipeline refuses to replay those of a Java chain.
   */
  public static void markDefinedByFile(Pipeline<?> pipeline) {
    pipeline.options.definedByFile = true;
  }

  /** As {@link Pipeline#check()}, and tells {@code onGeneralPath} why fused code cannot be used. */
  public static ExitReport check(Pipeline<?> pipeline, Consumer<String> onGeneralPath) {
    return pipeline.check(onGeneralPath);
  }

  /** Why the run has not used fused code for some or all of its input, if it has found a reason. */
  public static Optional<String> generalPathReason(RunningPipeline running) {
    return running.generalPathReason();
  }

  /** The run's registry, from which one gauge can be read without a whole scrape. */
  public static MetricRegistry metricRegistry(RunningPipeline running) {
    return running.metrics;
  }
}
