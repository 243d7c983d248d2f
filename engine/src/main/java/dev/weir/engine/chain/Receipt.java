package dev.weir.engine.chain;

import java.util.BitSet;

/** What has become of the records of one polled batch. It is small, and outlives the batch. */
public final class Receipt {
  private final BitSet faults = new BitSet(0);
  private int open;

  /** Counts something that has yet to answer for records of the batch or, if negative, has. */
  public void expect(int answers) {
    open += answers;
  }

  /** A record of each of these payloads was not delivered to its sinks. */
  public void fault(int fromPayload, int toPayload) {
    faults.set(fromPayload, toPayload);
  }

  public boolean isSettled() {
    return open == 0;
  }

  boolean hasFault(int payload) {
    return faults.get(payload);
  }
}
