package dev.weir.cli;

import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayErrors;
import dev.weir.replay.StoredErrors;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "show",
    description = "Shows error records in full, with their original and current versions.",
    footer = {
      "  weir errors show orders.yaml 5f0c1d2e3a4b5c6d7e8f9a0b",
      "  weir errors show orders.yaml --stage decode --json > fix.jsonl"
    })
final class ErrorsShowCommand extends StoredErrorsCommand {
  ErrorsShowCommand(Terminal terminal, Map<String, String> environment) {
    super(terminal, environment);
  }

  @Override
  int execute(StoredErrors errors, ErrorFilter filter) {
    if (!print(errors.list(filter), record -> ErrorText.details(record) + "\n")) {
      if (!filter.ids().isEmpty()) {
        throw ReplayErrors.NOT_FOUND.because("no listed record has that id");
      }
      reportNoRecords(filter);
    }
    return 0;
  }
}
