package dev.weir.engine.chain;

import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has become of the records of one polled batch. It is small, and outlives the batch. */
public final class Receipt {
  private final BitSet faults = new BitSet(0);
  private final NavigableMap<Integer, Integer> waitingByDepth = new TreeMap<>();
  private int open;
  private @Nullable Parents parents;

  /** Counts something that has yet to answer for records of the batch or, if negative, has. */
  public void expect(int answers) {
    open += answers;
  }

  /** A record of each of these payloads was not delivered to its sinks. */
  public void fault(int fromPayload, int toPayload) {
    faults.set(fromPayload, toPayload);
  }

  /** Counts records that wait in the chain's stage at this depth or, if negative, have gone on. */
  public void waitAt(int depth, int records) {
    waitingByDepth.merge(depth, records, (had, more) -> had + more == 0 ? null : had + more);
  }

  /** Whether every record that has passed the stage at this depth has been answered for. */
  public boolean isSettledAfter(int depth) {
    return open == 0 && !waitsAfter(depth);
  }

  /** Whether a record of the batch waits in a later stage than that at this depth. */
  boolean waitsAfter(int depth) {
    return waitingByDepth.higherKey(depth) != null;
  }

  /** Roughly what the notes of its {@link #parents()} take. */
  public long parentBytes() {
    return parents == null ? 0 : parents.sizeBytes();
  }

  /** No record of the batch can fail any more, so none needs its path. */
  public void forgetParents() {
    parents = null;
  }

  public Parents parents() {
    if (parents == null) {
      parents = new Parents();
    }
    return parents;
  }

  boolean hasFault(int payload) {
    return faults.get(payload);
  }
}
