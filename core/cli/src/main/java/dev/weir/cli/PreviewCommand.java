package dev.weir.cli;

import dev.weir.api.error.WeirException;
import dev.weir.json.Json;
import dev.weir.steps.Preview;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.Defaults;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "preview",
    description = {
      "Shows the first records after each step.",
      "It writes and commits nothing, and joins no consumer group."
    },
    footer = {
      "  weir preview orders.yaml",
      "  weir preview orders.yaml -n 100 --json | jq '.failed[]'"
    })
final class PreviewCommand extends PipelineCommand {
  private static final int MAX_LIMIT = 10_000;

  /** How long to wait for the next record of an unbounded source. */
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(5);

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      converter = Limit.class,
      description = "How many records to read. Default: ${DEFAULT-VALUE}.")
  int limit = 10;

  @Option(names = "--json", description = "Print one JSON object for each stage.")
  boolean json;

  /** A preview stores nothing, so it may run on an ephemeral disk. */
  @Override
  Defaults defaults() {
    return super.defaults().withEphemeral(false);
  }

  @Override
  int execute(StepPipeline pipeline) {
    Preview preview = pipeline.preview(limit, IDLE_TIMEOUT);
    WeirException failure = preview.failure();
    if (preview.stages().stream().anyMatch(PreviewCommand::hasInput)) {
      for (Preview.Stage stage : preview.stages()) {
        print(json ? Json.text(stage.toRow()) : StageText.of(stage));
      }
    } else if (failure == null) {
      printMessage("Nothing to show: the source holds no records.");
    }
    return failure == null ? 0 : fail(failure);
  }

  private static boolean hasInput(Preview.Stage stage) {
    return !(stage.records().isEmpty() && stage.filtered().isEmpty() && stage.failed().isEmpty());
  }

  /** A preview holds all its records in memory. */
  static final class Limit implements CommandLine.ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      int limit = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
      if (limit < 1 || limit > MAX_LIMIT) {
        throw new CommandLine.TypeConversionException("must be from 1 to " + MAX_LIMIT);
      }
      return limit;
    }
  }
}
