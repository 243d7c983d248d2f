package dev.weir.cli;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.process.BugTrace;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that reads the process's settings from flags, variables and the global file. */
abstract class ConfiguredCommand extends Subcommand implements Callable<Integer> {

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "Where state and error records live. Default: WEIR_DATA_DIR, or weir-data.")
  @Nullable Path dataDirectory;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A YAML file of settings for every pipeline. Default: WEIR_CONFIG.")
  @Nullable Path config;

  @Option(
      names = {"-v", "--verbose"},
      description = "Add diagnostic details. Secrets and records stay hidden.")
  @Nullable Boolean verbose;

  private ProcessSettings settings = ProcessSettings.STANDARD;

  /** Does the command's work, and returns its exit code. A failure may be thrown instead. */
  abstract int execute();

  @Override
  public final Integer call() {
    try {
      // The flags come first, since they also govern how a mistake in the rest is shown.
      settings = settings.with(dataDirectory, null, verbose);
      ProcessSettings read = ProcessSettings.read(config, environment());
      settings = read.with(dataDirectory, null, verbose).withRecovery(spec(), environment());
      return execute();
    } catch (Throwable thrown) {
      return abort(Errors.INTERNAL_FAILURE.wrap(thrown));
    }
  }

  final ProcessSettings settings() {
    return settings;
  }

  /** Ends the command after a failure that was thrown. */
  int abort(WeirException failure) {
    return fail(failure);
  }

  /** Shows a failure, and returns its exit code. */
  int fail(WeirException failure) {
    BugTrace.save(failure, settings.defaults().dataDirectory());
    return terminal().fail(failure, settings.verbose());
  }
}
