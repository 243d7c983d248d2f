package dev.weir.engine.replay;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Payload;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A payload that a replay sends again for the sake of its stored error records. It chooses which of
 * its records go through, and hears what becomes of them. The replay's worker calls it.
 */
public interface Replayed extends Payload {
  /** Its number in the replay, which is committed instead of its offset. Offsets may repeat. */
  long place();

  /** True if the record with this path is replayed, or is the ancestor of one that is. */
  boolean admits(List<Integer> path, Object record);

  /**
   * Counts its rows: 1 for each that is sent to a sink, and -1 for each of those that is rejected.
   *
   * @param pathAfter gives the row's path, for the number of fan-outs in the chain
   */
  void countRows(String sink, IntFunction<List<Integer>> pathAfter, int rows);

  /** The stage at which the decoded record enters, or null for the first. */
  @Nullable String entryStage();

  /** One of its records has failed again. The error destination does not get this error record. */
  void failed(ErrorRecord failure);
}
