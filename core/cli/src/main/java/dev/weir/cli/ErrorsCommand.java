package dev.weir.cli;

import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ErrorGroup;
import dev.weir.replay.ErrorSummary;
import dev.weir.replay.ReplayErrors;
import dev.weir.replay.StoredErrors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "errors",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      ErrorsCommand.Summarize.class,
      ErrorsCommand.ListRecords.class,
      ErrorsCommand.Show.class,
      ErrorsReplayCommand.class,
      ErrorsCommand.Purge.class
    },
    description = "Shows, replays and purges a pipeline's stored error records.",
    footer = {
      "  weir errors summary orders.yaml",
      "  weir errors list orders.yaml --stage positive-amount --since 2h",
      "  weir errors replay orders.yaml"
    })
final class ErrorsCommand {

  @Command(
      name = "summary",
      description = "Counts the error records by stage and cause, each with an example.",
      footer = {
        "  weir errors summary orders.yaml",
        "  weir errors summary orders.yaml --since 1d"
      })
  static final class Summarize extends StoredErrorsCommand {

    @Override
    int execute(StoredErrors errors, ErrorFilter filter) {
      ErrorSummary summary = errors.summary(filter);
      if (summary.total() == 0) {
        reportNoRecords(filter);
        return 0;
      }
      if (!json) {
        print(ErrorText.count(summary.total()));
      }
      for (ErrorGroup group : summary.groups()) {
        print(json ? Json.text(group.toRow()) : "\n" + ErrorText.of(group));
      }
      long others = summary.total() - summary.groups().stream().mapToLong(ErrorGroup::count).sum();
      if (others > 0) {
        printMessage("\nNot shown: " + ErrorText.count(others) + " of rarer causes.");
      }
      return 0;
    }
  }

  @Command(
      name = "list",
      description = "Lists the error records, one a line, oldest first.",
      footer = {
        "  weir errors list orders.yaml --limit 20",
        "  weir errors list orders.yaml --code record.check.failed --json"
      })
  static final class ListRecords extends StoredErrorsCommand {
    @Option(names = "--limit", paramLabel = "N", description = "The most records to list.")
    long limit = Long.MAX_VALUE;

    @Override
    int execute(StoredErrors errors, ErrorFilter filter) {
      if (limit < 1) {
        throw CommandErrors.USAGE.because("--limit must be at least 1");
      }
      if (!printRecords(errors.list(filter).limit(limit), ErrorText::line)) {
        reportNoRecords(filter);
      }
      return 0;
    }
  }

  @Command(
      name = "show",
      description = "Shows error records in full, with their original and current versions.",
      footer = {
        "  weir errors show orders.yaml 5f0c1d2e3a4b5c6d7e8f9a0b",
        "  weir errors show orders.yaml --stage decode --json > fix.jsonl"
      })
  static final class Show extends StoredErrorsCommand {

    @Override
    int execute(StoredErrors errors, ErrorFilter filter) {
      if (!printRecords(errors.list(filter), record -> ErrorText.details(record) + "\n")) {
        if (!filter.ids().isEmpty()) {
          throw ReplayErrors.NOT_FOUND.because("no listed record has that id");
        }
        reportNoRecords(filter);
      }
      return 0;
    }
  }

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
  static final class Purge extends StoredErrorsCommand {

    @Override
    int execute(StoredErrors errors, ErrorFilter filter) {
      long purged = errors.purge(filter);
      printMessage("Purged " + ErrorText.count(purged) + ".");
      if (json) {
        print(Json.text(Row.of("purged", purged)));
      }
      return 0;
    }
  }
}
