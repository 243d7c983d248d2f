package dev.weir.acceptance.fusion;

import static java.util.stream.Collectors.joining;

import dev.weir.api.type.Type;
import java.util.List;

/**
 * A pipeline file with its table and its input.
 *
 * @param messages in which null is a tombstone
 * @param rejectsRows whether the sink rejects some rows once they are sent
 */
record RandomCase(
    String file, RecordingTable table, List<byte[]> messages, int pollSize, boolean rejectsRows) {

  static RandomCase of(Dice dice, RandomInput input) {
    RandomSteps steps = new RandomSteps(dice, input);
    String stepList =
        dice.several(0, 6, steps::next).stream().map(step -> "\n  - " + step).collect(joining());
    boolean ignoresUnknownFields = dice.oneIn(2);
    Type.Struct columns = new RandomTables(dice, ignoresUnknownFields).columnsFor(steps.output());

    boolean hasLimit = dice.oneIn(5);
    boolean rejectsRows = dice.oneIn(3);
    // Rejected rows count against the limit whenever their write ends, so there is only one write.
    String batch =
        (hasLimit && rejectsRows) || dice.oneIn(2)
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
                stepList,
                batch,
                dice.oneIn(8) ? "skip" : "to_error",
                hasLimit ? limit : "none");
    return new RandomCase(
        file,
        new RecordingTable(columns, ignoresUnknownFields),
        dice.several(60, 60, () -> dice.oneIn(100) ? null : input.nextMessage()),
        dice.pick(1, 7, 100),
        rejectsRows);
  }

  @Override
  public String toString() {
    return file + table;
  }
}
