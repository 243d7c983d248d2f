package dev.weir.replay.store;

import dev.weir.api.report.ErrorRecord;
import java.time.Instant;

/**
 * One failure of a record. A record that fails again keeps its id, and the latest time counts, so
 * the list does not depend on the order in which files or partitions are read.
 */
public record RecordVersion(String id, long timeNanos) {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  public static RecordVersion of(ErrorRecord record) {
    return new RecordVersion(record.id(), nanosOf(record.time()));
  }

  /** Reads what {@link #toString()} gives. */
  static RecordVersion parse(String text) {
    int at = text.lastIndexOf('@');
    return new RecordVersion(
        text.substring(0, at), Long.parseLong(text, at + 1, text.length(), 10));
  }

  /** Clamps a time that does not fit in a long, since a filter may name one. */
  public static long nanosOf(Instant time) {
    long limit = Long.MAX_VALUE / NANOS_PER_SECOND - 1;
    return Math.clamp(time.getEpochSecond(), -limit, limit) * NANOS_PER_SECOND + time.getNano();
  }

  static Instant timeOf(long nanos) {
    return Instant.ofEpochSecond(0, nanos);
  }

  @Override
  public String toString() {
    return id + "@" + timeNanos;
  }
}
