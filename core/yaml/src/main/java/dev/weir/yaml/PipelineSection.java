package dev.weir.yaml;

import dev.weir.OnNewSink;
import dev.weir.Pipeline;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.engine.plan.Tuning;
import org.jspecify.annotations.Nullable;

/** The {@code pipeline} section. */
record PipelineSection(
    @Setting("Labels the metrics, and names the folder of state. By default, the file's name.")
        @Nullable String name,
    @Setting("The number of workers.") @Default("1") int threads,
    @Setting(
            value =
                "The budget for undelivered data. By default a quarter of the heap, up to 256MiB"
                    + " a worker.",
            size = true)
        @Nullable Long memory,
    @Setting("What a run does if a sink is new, and the source would resume from its checkpoint.")
        @Default("fail")
        OnNewSink onNewSink) {

  PipelineSection {
    // Runs the checks of the Java API, so that a mistake is reported at its line.
    if (name != null) {
      var _ = Pipeline.named(name);
    }
    Tuning.check(threads, memory == null ? Long.MAX_VALUE : memory);
  }
}
