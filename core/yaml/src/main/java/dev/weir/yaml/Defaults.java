package dev.weir.yaml;

import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a process applies to its pipeline files. A file's own sections override them,
 * key by key.
 *
 * @param isEphemeral whether the data directory is lost with the process. A pipeline that would
 *     rely on it is then refused.
 * @param variables gives the value of a {@code ${NAME}}, or null
 * @param finiteRecovery takes the place of {@code recovery} if the source has an end
 */
public record Defaults(
    Path dataDirectory,
    boolean isEphemeral,
    Function<String, @Nullable String> variables,
    CheckpointSettings checkpoint,
    RetrySettings retry,
    RecoverySettings recovery,
    RecoverySettings finiteRecovery) {

  /** The defaults of the Java API, with the environment's variables. */
  public static final Defaults STANDARD =
      new Defaults(
          Path.of("weir-data"),
          false,
          System::getenv,
          CheckpointSettings.DEFAULT,
          RetrySettings.DEFAULT,
          RecoverySettings.DEFAULT,
          RecoverySettings.DEFAULT);

  /** A directory that is set explicitly is assumed not to be ephemeral. */
  public Defaults withDataDirectory(Path directory) {
    return new Defaults(directory, false, variables, checkpoint, retry, recovery, finiteRecovery);
  }

  public Defaults withEphemeral(boolean ephemeral) {
    return new Defaults(
        dataDirectory, ephemeral, variables, checkpoint, retry, recovery, finiteRecovery);
  }

  public Defaults withVariables(Map<String, String> values) {
    return new Defaults(
        dataDirectory, isEphemeral, values::get, checkpoint, retry, recovery, finiteRecovery);
  }

  /** Limits the recoveries of a finite job, so that whoever waits for it gets an answer. */
  public Defaults withFiniteRetries(long maxRetries) {
    RecoverySettings finite = finiteRecovery.withMaxRetries(maxRetries);
    return new Defaults(dataDirectory, isEphemeral, variables, checkpoint, retry, recovery, finite);
  }

  /**
   * A copy with the {@code checkpoint}, {@code retry} and {@code recovery} sections of {@code file}
   * applied. The caller reads its other sections.
   */
  public Defaults overriddenBy(Node file, Problems problems) {
    SettingsBinder binder = new SettingsBinder(problems);
    return new Defaults(
        dataDirectory,
        isEphemeral,
        variables,
        binder.override(checkpoint, file.get("checkpoint")),
        binder.override(retry, file.get("retry")),
        binder.override(recovery, file.get("recovery")),
        binder.override(finiteRecovery, file.get("recovery")));
  }
}
