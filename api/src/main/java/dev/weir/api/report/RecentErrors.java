package dev.weir.api.report;

import java.util.List;

/**
 * A run's latest error records, up to 100 for each stage, whatever their destination. Thread-safe.
 */
public interface RecentErrors {
  /** The records of one stage, newest first. */
  List<Entry> of(String stage);

  /** The 100 newest records of all stages, newest first. */
  List<Entry> newest();

  /**
   * @param truncated true if the record was too large to keep in memory. It then has only the start
   *     of its original, and neither headers nor a current value.
   */
  record Entry(ErrorRecord record, boolean truncated) {}
}
