package dev.weir.api.report;

import dev.weir.api.type.Row;
import java.util.Locale;
import java.util.Map;

/**
 * The totals of a run. A record that is read again, after a restart or a rebalance, counts again.
 *
 * @param read the payloads that the source has read
 * @param written rows, in all sinks but the error destination
 * @param errors records sent to error handling
 * @param stages by name, from decoding to the sinks
 */
public record Counts(
    long read,
    long written,
    long filtered,
    long skipped,
    long errors,
    Map<String, StageCounts> stages) {

  public static final Counts ZERO = new Counts(0, 0, 0, 0, 0, Map.of());

  /** The totals, without the stages. */
  public Row toRow() {
    return Row.of("read", read, "written", written, "filtered", filtered, "skipped", skipped)
        .with("errors", errors);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "read %,d, written %,d, filtered %,d, skipped %,d, errors %,d",
        read,
        written,
        filtered,
        skipped,
        errors);
  }
}
