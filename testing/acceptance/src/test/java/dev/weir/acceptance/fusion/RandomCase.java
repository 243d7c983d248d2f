package dev.weir.acceptance.fusion;

import static java.util.stream.Collectors.joining;

import dev.weir.api.type.Type;
import java.util.List;

/**
 * A pipeline file with its table and its input.
 *
 * @param messages in which null is a tombstone
 */
record RandomCase(
    String file, RecordingTable table, List<byte[]> messages, int pollSize, Output output) {

  /** Passes every record. The steps after it are compiled as those of a long pipeline are. */
  private static final String LONG_STEP =
      "\n  - filter: meta.position.offset" + " + 1".repeat(30) + " > 0";

  enum Output {
    TABLE,
    /** A table whose server rejects some rows once they are sent. */
    STRICT_TABLE,
    JSON_LINES
  }

  static RandomCase of(Dice dice, RandomInput input) {
    RandomSteps steps = new RandomSteps(dice, input);
    String stepList =
        dice.several(0, 6, steps::next).stream().map(step -> "\n  - " + step).collect(joining());
    boolean ignoresUnknownFields = dice.oneIn(2);
    Type.Struct columns = new RandomTables(dice, ignoresUnknownFields).columnsFor(steps.output());

    boolean hasLimit = dice.oneIn(5);
    // The limit is also checked whenever a write ends, so a case with one has only one write.
    String batch =
        hasLimit || dice.oneIn(2)
            ? "max_rows: 100000"
            : dice.pick("max_rows: " + (1 + dice.below(40)), "max_bytes: 2KiB");
    String limit =
        dice.pick(
            "{ in_a_row: 2 }", "{ in_a_row: 5 }", "{ count: 6 }", "{ ratio: 0.4, window: 10 }");
    String file =
        """
        format: { %s }
        steps: %s
        sink: { recording: { batch: { %s, linger: 1h } }, on_error: %s }
        errors: { limit: %s }
        """
            .formatted(
                input.format(),
                (dice.oneIn(3) ? LONG_STEP : "") + stepList,
                batch,
                dice.oneIn(8) ? "skip" : "to_error",
                hasLimit ? limit : "none");
    return new RandomCase(
        file,
        new RecordingTable(columns, ignoresUnknownFields),
        dice.several(60, 60, () -> dice.oneIn(100) ? null : input.nextMessage()),
        dice.pick(1, 7, 100),
        dice.pick(Output.values()));
  }

  @Override
  public String toString() {
    return file + output + " " + table;
  }
}
