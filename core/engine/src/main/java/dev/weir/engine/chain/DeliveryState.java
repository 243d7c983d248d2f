package dev.weir.engine.chain;

import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the stages may know about the delivery of one polled batch. Unlike the batch's ticket it is
 * small, so a dedupe keeps it with each key for as long as it remembers the key.
 */
public final class DeliveryState {
  private final BitSet undelivered = new BitSet(0);
  private final NavigableMap<Integer, Integer> deferredByStage = new TreeMap<>();
  private int pending;
  private @Nullable FanOutPaths paths;

  /** Counts holders that have undelivered records of the batch or, if negative, no longer have. */
  public void addPending(int holders) {
    pending += holders;
  }

  /** A record of each of these payloads has not reached its sinks. The range excludes its end. */
  public void markUndelivered(int fromPayload, int toPayload) {
    undelivered.set(fromPayload, toPayload);
  }

  boolean isUndelivered(int payload) {
    return undelivered.get(payload);
  }

  /** Counts records that this stage has deferred or, if negative, has resumed or dropped. */
  public void addDeferred(int stageIndex, int records) {
    deferredByStage.merge(stageIndex, records, (had, more) -> had + more == 0 ? null : had + more);
  }

  boolean hasDeferredAfter(int stageIndex) {
    return deferredByStage.higherKey(stageIndex) != null;
  }

  /** True if the outcome of every record that has passed this stage is known. */
  public boolean isFinalAfter(int stageIndex) {
    return pending == 0 && !hasDeferredAfter(stageIndex);
  }

  public FanOutPaths paths() {
    if (paths == null) {
      paths = new FanOutPaths();
    }
    return paths;
  }

  /** Roughly the memory that {@link #paths()} takes. */
  public long pathBytes() {
    return paths == null ? 0 : paths.sizeBytes();
  }

  /** No record of the batch can fail any more, so no error record will need a path. */
  public void forgetPaths() {
    paths = null;
  }
}
