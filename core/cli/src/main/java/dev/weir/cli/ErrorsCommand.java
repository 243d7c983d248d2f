package dev.weir.cli;

import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "errors",
    synopsisSubcommandLabel = "COMMAND",
    description = "Shows, replays and purges a pipeline's stored error records.",
    footer = {
      "  weir errors summary orders.yaml",
      "  weir errors list orders.yaml --stage positive-amount --since 2h",
      "  weir errors replay orders.yaml"
    })
final class ErrorsCommand {
  private ErrorsCommand() {}

  static CommandLine of(Terminal terminal, Map<String, String> environment) {
    return new CommandLine(new ErrorsCommand())
        .addSubcommand(new ErrorsSummaryCommand(terminal, environment))
        .addSubcommand(new ErrorsListCommand(terminal, environment))
        .addSubcommand(new ErrorsShowCommand(terminal, environment))
        .addSubcommand(new ErrorsReplayCommand(terminal, environment))
        .addSubcommand(new ErrorsPurgeCommand(terminal, environment));
  }
}
