package dev.weir.engine.checkpoint;

import java.util.Arrays;

/**
 * For each stage, how many payloads in a row have given only errors, among those of a lane that got
 * as far as that stage. So a filter does not hide that a later step fails on all that it is given.
 * Stages are known by their {@link dev.weir.engine.chain.Stage#position position}.
 */
final class Streaks {
  private int[] lengths = {};
  private long[] firstOffsets = {};

  Streaks copy() {
    Streaks copy = new Streaks();
    copy.lengths = lengths.clone();
    copy.firstOffsets = firstOffsets.clone();
    return copy;
  }

  boolean isEmpty() {
    return lengths.length == 0;
  }

  /** A payload has given only errors, and got as far as this stage. */
  void extend(int lastStage, long offset) {
    if (lastStage >= lengths.length) {
      lengths = Arrays.copyOf(lengths, lastStage + 1);
      firstOffsets = Arrays.copyOf(firstOffsets, lastStage + 1);
    }
    for (int stage = 0; stage <= lastStage; stage++) {
      if (lengths[stage]++ == 0) {
        firstOffsets[stage] = offset;
      }
    }
  }

  /** Any other payload got as far as this stage. */
  void end(int lastStage) {
    if (lastStage >= lengths.length - 1) {
      lengths = new int[0];
    } else {
      Arrays.fill(lengths, 0, lastStage + 1, 0);
    }
  }

  /** The offset at which a streak of at least this length began, or {@code Long.MAX_VALUE}. */
  long firstOffsetOf(int length) {
    long first = Long.MAX_VALUE;
    for (int stage = 0; stage < lengths.length; stage++) {
      if (lengths[stage] >= length) {
        first = Math.min(first, firstOffsets[stage]);
      }
    }
    return first;
  }
}
