package dev.weir.engine.errors;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Payload;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The payload of stored error records, of which a replay wants only those. For its worker. */
public interface Replayed extends Payload {
  /** What is committed for it in place of its offset, which a payload of another lane may share. */
  long place();

  /** Whether the record at this {@link ErrorRecord.Lineage#path()} is wanted, or leads to one. */
  boolean admits(List<Integer> path, Object record);

  /**
   * Counts its rows: 1 for each that is sent to a sink, and -1 for each of those that is rejected.
   *
   * @param pathAfter gives the row's path, for the number of fan-outs in the chain
   */
  void countRows(String sink, IntFunction<List<Integer>> pathAfter, int rows);

  /** The stage at which the decoded record enters, or null for the first. */
  @Nullable String entryStage();

  /** Takes a failure, which then does not go to the error destination. */
  void failed(ErrorRecord failure);
}
