package dev.weir.cli;

import dev.weir.replay.ErrorFilter;
import dev.weir.replay.StoredErrors;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "list",
    description = "Lists the error records, one a line, oldest first.",
    footer = {
      "  weir errors list orders.yaml --limit 20",
      "  weir errors list orders.yaml --code record.check.failed --json"
    })
final class ErrorsListCommand extends StoredErrorsCommand {
  @Option(names = "--limit", paramLabel = "N", description = "The most records to list.")
  long limit = Long.MAX_VALUE;

  ErrorsListCommand(Terminal terminal, Map<String, String> environment) {
    super(terminal, environment);
  }

  @Override
  int execute(StoredErrors errors, ErrorFilter filter) {
    if (limit < 1) {
      throw CommandErrors.USAGE.because("--limit must be at least 1");
    }
    if (!print(errors.list(filter).limit(limit), ErrorText::line)) {
      reportNoRecords(filter);
    }
    return 0;
  }
}
