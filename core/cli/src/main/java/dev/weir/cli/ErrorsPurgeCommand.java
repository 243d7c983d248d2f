package dev.weir.cli;

import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.StoredErrors;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "purge",
    description = {
      "Takes error records off the list for good: all, unless some are chosen.",
      "Unless the pipeline is running, error files with no listed record are deleted."
    },
    footer = {
      "  weir errors purge orders.yaml --until 30d",
      "  weir errors purge orders.yaml --stage decode"
    })
final class ErrorsPurgeCommand extends StoredErrorsCommand {
  ErrorsPurgeCommand(Terminal terminal, Map<String, String> environment) {
    super(terminal, environment);
  }

  @Override
  int execute(StoredErrors errors, ErrorFilter filter) {
    long purged = errors.purge(filter);
    terminal.printMessage("Purged " + ErrorText.count(purged) + ".");
    if (json) {
      terminal.print(Json.text(Row.of("purged", purged)));
    }
    return 0;
  }
}
