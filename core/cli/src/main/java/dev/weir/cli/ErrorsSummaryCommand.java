package dev.weir.cli;

import dev.weir.json.Json;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ErrorGroup;
import dev.weir.replay.ErrorSummary;
import dev.weir.replay.StoredErrors;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "summary",
    description = "Counts the error records by stage and cause, each with an example.",
    footer = {"  weir errors summary orders.yaml", "  weir errors summary orders.yaml --since 1d"})
final class ErrorsSummaryCommand extends StoredErrorsCommand {
  ErrorsSummaryCommand(Terminal terminal, Map<String, String> environment) {
    super(terminal, environment);
  }

  @Override
  int execute(StoredErrors errors, ErrorFilter filter) {
    ErrorSummary summary = errors.summary(filter);
    if (summary.total() == 0) {
      reportNoRecords(filter);
      return 0;
    }
    if (!json) {
      terminal.print(ErrorText.count(summary.total()));
    }
    for (ErrorGroup group : summary.groups()) {
      terminal.print(json ? Json.text(group.toRow()) : "\n" + ErrorText.of(group));
    }
    long others = summary.total() - summary.groups().stream().mapToLong(ErrorGroup::count).sum();
    if (others > 0) {
      terminal.printMessage("\nNot shown: " + ErrorText.count(others) + " of rarer causes.");
    }
    return 0;
  }
}
