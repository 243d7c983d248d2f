package dev.weir.cli;

import dev.weir.steps.StepPipeline;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Parameters;

/** A command that loads a pipeline file. */
abstract class PipelineCommand extends ConfiguredCommand {
  @Parameters(paramLabel = "FILE", description = "The pipeline's YAML file.")
  Path file = Path.of("");

  PipelineCommand(Terminal terminal, Map<String, String> environment) {
    super(terminal, environment);
  }

  /** Does the command's work, and returns its exit code. A failure may be thrown instead. */
  abstract int execute(StepPipeline pipeline);

  @Override
  final int execute() {
    return execute(StepPipeline.load(file, settings().defaults()));
  }
}
