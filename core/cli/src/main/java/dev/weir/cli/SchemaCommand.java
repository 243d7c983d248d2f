package dev.weir.cli;

import dev.weir.steps.StepPipeline;
import picocli.CommandLine.Command;

@Command(
    name = "schema",
    description = "Prints the JSON Schema of pipeline files, for editors.",
    footer = "  weir schema > weir.schema.json")
final class SchemaCommand extends Subcommand implements Runnable {

  @Override
  public void run() {
    print(StepPipeline.schema());
  }
}
