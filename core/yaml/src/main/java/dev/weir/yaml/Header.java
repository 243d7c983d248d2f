package dev.weir.yaml;

import dev.weir.OnNewSink;
import dev.weir.Pipeline;
import dev.weir.api.config.Setting;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.engine.plan.Tuning;
import org.jspecify.annotations.Nullable;

/** The {@code pipeline} section. */
record Header(
    @Setting("Labels the metrics, and names the folder of state. By default, the file's name.")
        @Nullable String name,
    @Setting("The number of workers.") int threads,
    @Setting(
            value =
                "The budget for undelivered data: a quarter of the heap, up to 256MiB a worker.",
            size = true)
        @Nullable Long memory,
    @Setting("What a run does if a sink is new, and the source would resume from its checkpoint.")
        OnNewSink onNewSink) {
  static final Header DEFAULT = new Header(null, 1, null, OnNewSink.FAIL);

  Header {
    // The rules are those of the Java API.
    if (name != null) {
      var _ = Pipeline.named(name);
    }
    var _ =
        new Tuning(
            threads,
            memory == null ? Long.MAX_VALUE : memory,
            CheckpointSettings.DEFAULT,
            RetrySettings.DEFAULT,
            RecoverySettings.DEFAULT);
  }
}
