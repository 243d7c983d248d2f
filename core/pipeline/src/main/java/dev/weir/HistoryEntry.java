package dev.weir;

import static java.util.Objects.requireNonNull;

import dev.weir.api.report.Counts;
import dev.weir.api.report.Status;
import dev.weir.api.type.Row;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change of a pipeline's status, or of the cause behind it.
 *
 * @param run when the run began, which identifies it
 * @param counts the run's totals at that time, without those of its stages
 */
public record HistoryEntry(
    Instant run, Instant time, Status status, @Nullable FailureSummary cause, Counts counts) {
  static final long FORMAT_VERSION = 1;

  /** True if an error ended the run. A requested stop raises no alert, even if its drain failed. */
  boolean raisesAlert() {
    return cause != null && status.isFinal() && status != Status.STOPPED;
  }

  Row toRow() {
    return Row.of("format_version", FORMAT_VERSION, "run", run, "time", time)
        .with("status", status.toString())
        .with("cause", cause == null ? null : cause.toRow())
        .with("counts", counts.toRow());
  }

  /** Reads a stored line, and throws an unchecked exception if it is not one of this version. */
  static HistoryEntry fromRow(Row row) {
    if (number(row, "format_version") != FORMAT_VERSION) {
      throw new IllegalArgumentException("Another version of the format");
    }
    Row counts = (Row) requireNonNull(row.get("counts"));
    return new HistoryEntry(
        Instant.parse(text(row, "run")),
        Instant.parse(text(row, "time")),
        Status.valueOf(text(row, "status").toUpperCase(Locale.ROOT)),
        row.get("cause") instanceof Row cause ? FailureSummary.fromRow(cause) : null,
        new Counts(
            number(counts, "read"),
            number(counts, "written"),
            number(counts, "filtered"),
            number(counts, "skipped"),
            number(counts, "errors"),
            Map.of()));
  }

  private static String text(Row row, String name) {
    return (String) requireNonNull(row.get(name));
  }

  private static long number(Row row, String name) {
    return (Long) requireNonNull(row.get(name));
  }
}
