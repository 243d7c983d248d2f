package dev.weir.cli;

import dev.weir.api.error.WeirException;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.Defaults;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command that loads a pipeline file. */
abstract class PipelineCommand extends ConfiguredCommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "The pipeline's YAML file.")
  Path file = Path.of("");

  private @Nullable StepPipeline loaded;

  /** Does the command's work, and returns its exit code. A failure may be thrown instead. */
  abstract int execute(StepPipeline pipeline);

  Defaults defaults() {
    return settings().defaults();
  }

  @Override
  final int execute() {
    loaded = StepPipeline.load(file, defaults());
    return execute(loaded);
  }

  @Override
  final int fail(WeirException failure) {
    if (loaded != null) {
      loaded.locate(failure);
    }
    return super.fail(failure);
  }
}
