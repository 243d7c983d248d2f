package dev.weir.cli;

import dev.weir.api.error.WeirException;
import dev.weir.steps.StepPipeline;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "validate",
    description = "Reports every problem in a pipeline file, and changes nothing.",
    footer = {"  weir validate orders.yaml", "  weir validate orders.yaml --connect"})
final class ValidateCommand extends PipelineCommand {
  @Option(names = "--connect", description = "Also check the files, servers, tables and types.")
  boolean connect;

  ValidateCommand(Terminal terminal, Map<String, String> environment) {
    super(terminal, environment);
  }

  @Override
  int execute(StepPipeline pipeline) {
    WeirException failure = connect ? pipeline.pipeline().check().failure() : null;
    if (failure != null) {
      return fail(failure);
    }
    terminal.print(
        file
            + (connect
                ? " is valid, and its source and sinks are ready."
                : " is valid. To check its source and sinks too, add --connect."));
    return 0;
  }
}
