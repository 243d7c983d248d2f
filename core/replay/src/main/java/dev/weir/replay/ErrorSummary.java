package dev.weir.replay;

import java.util.List;

/**
 * Error records by stage and cause.
 *
 * @param total the number of records, also of those in groups that are left out
 * @param groups the largest first, and at most {@link #MAX_GROUPS}
 */
public record ErrorSummary(long total, List<ErrorGroup> groups) {
  public static final int MAX_GROUPS = 100;
}
