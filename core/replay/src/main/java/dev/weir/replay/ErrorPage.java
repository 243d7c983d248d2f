package dev.weir.replay;

import dev.weir.api.report.ErrorRecord;
import java.util.List;

/** One page of the {@code total} error records that match a filter. */
public record ErrorPage(long total, List<ErrorRecord> records) {
  public static final int MAX_SIZE = 1_000;

  /** The order of pages: that in which the records were stored, or its reverse. */
  public enum Order {
    OLDEST_FIRST,
    NEWEST_FIRST
  }
}
