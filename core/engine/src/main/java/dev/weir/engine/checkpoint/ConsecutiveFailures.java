package dev.weir.engine.checkpoint;

import java.util.Arrays;

/**
 * Counts, for each stage, how many payloads in a row have given only errors. A stage's count looks
 * only at the payloads that reached it, so a filter cannot hide that a later step fails on all its
 * input. A stage is given by its {@link dev.weir.engine.chain.Stage#position position}.
 */
final class ConsecutiveFailures {
  private int[] counts = {};
  private long[] firstOffsets = {};

  ConsecutiveFailures copy() {
    ConsecutiveFailures copy = new ConsecutiveFailures();
    copy.counts = counts.clone();
    copy.firstOffsets = firstOffsets.clone();
    return copy;
  }

  boolean isEmpty() {
    return counts.length == 0;
  }

  /** A payload has reached this stage, and has given only errors. */
  void add(int lastStage, long offset) {
    if (lastStage >= counts.length) {
      counts = Arrays.copyOf(counts, lastStage + 1);
      firstOffsets = Arrays.copyOf(firstOffsets, lastStage + 1);
    }
    for (int stage = 0; stage <= lastStage; stage++) {
      if (counts[stage]++ == 0) {
        firstOffsets[stage] = offset;
      }
    }
  }

  /** Any other payload has reached this stage, which resets the counts up to it. */
  void reset(int lastStage) {
    if (lastStage >= counts.length - 1) {
      counts = new int[0];
    } else {
      Arrays.fill(counts, 0, lastStage + 1, 0);
    }
  }

  /** The offset at which at least this many failures in a row began, or {@code Long.MAX_VALUE}. */
  long firstOffsetOf(int count) {
    long first = Long.MAX_VALUE;
    for (int stage = 0; stage < counts.length; stage++) {
      if (counts[stage] >= count) {
        first = Math.min(first, firstOffsets[stage]);
      }
    }
    return first;
  }
}
