package dev.weir.engine.checkpoint;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.engine.chain.Stage;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Applies the error limit to one lane. It must be told of the lane's payloads in order. */
final class ErrorLimitTracker {
  /** The last stage of a payload that has given a row to a sink: it has passed them all. */
  static final int ALL_STAGES = Integer.MAX_VALUE;

  private final ErrorLimit limit;
  private final AtomicLong runErrors;

  /** For a ratio: the ordinals of the payloads with errors in the current window. */
  private final Deque<Long> window = new ArrayDeque<>(0);

  /**
   * By a stage's {@linkplain Stage#position position}, how many payloads in a row have given only
   * errors. A stage counts only the payloads that reached it, so a filter cannot hide that a later
   * step fails on all its input.
   */
  private int[] inARow = {};

  private long[] firstOffsets = {};

  /** {@code runErrors} is shared by all lanes of all workers. */
  ErrorLimitTracker(ErrorLimit limit, AtomicLong runErrors) {
    this.limit = limit;
    this.runErrors = runErrors;
  }

  /** A tracker with the same state, whose use changes neither this one nor the run's count. */
  ErrorLimitTracker copy() {
    ErrorLimitTracker copy = new ErrorLimitTracker(limit, new AtomicLong(runErrors.get()));
    copy.window.addAll(window);
    copy.inARow = inARow.clone();
    copy.firstOffsets = firstOffsets.clone();
    return copy;
  }

  /** While this is false, the caller may skip {@link #succeeded}. */
  boolean hasConsecutiveFailures() {
    return inARow.length > 0;
  }

  /** A payload has reached this stage, and has given no error. */
  void succeeded(int lastStage) {
    if (lastStage >= inARow.length - 1) {
      inARow = new int[0];
    } else {
      Arrays.fill(inARow, 0, lastStage + 1, 0);
    }
  }

  /**
   * A payload has given errors.
   *
   * @param ordinal the payload's number among all payloads of the lane
   * @param lastStage the furthest stage that one of its records has reached
   * @return the failure that ends the run, if the limit is now exceeded
   */
  @Nullable WeirException failed(long ordinal, long offset, int errors, int lastStage) {
    String reason =
        switch (limit) {
          case ErrorLimit.InARow(int payloads) -> {
            if (lastStage == ALL_STAGES) {
              succeeded(lastStage);
            } else {
              countInARow(lastStage, offset);
            }
            yield firstFailedOffset() == Long.MAX_VALUE
                ? null
                : payloads + " payloads in a row gave only errors";
          }
          case ErrorLimit.Count(long records) ->
              runErrors.addAndGet(errors) > records
                  ? "more than " + records + " records failed"
                  : null;
          case ErrorLimit.Ratio(double ratio, int size) -> {
            window.addLast(ordinal);
            while (window.getFirst() <= ordinal - size) {
              window.removeFirst();
            }
            yield (double) window.size() / size > ratio
                ? window.size() + " of the last " + size + " payloads gave errors"
                : null;
          }
        };
    return reason == null
        ? null
        : Errors.ERROR_LIMIT_EXCEEDED.because(reason).with(ErrorField.SETTING, "errors.limit");
  }

  /** Where the consecutive failures that exceed the limit began, or {@code Long.MAX_VALUE}. */
  long firstFailedOffset() {
    long first = Long.MAX_VALUE;
    for (int stage = 0; stage < inARow.length; stage++) {
      if (limit instanceof ErrorLimit.InARow(int payloads) && inARow[stage] >= payloads) {
        first = Math.min(first, firstOffsets[stage]);
      }
    }
    return first;
  }

  private void countInARow(int lastStage, long offset) {
    if (lastStage >= inARow.length) {
      inARow = Arrays.copyOf(inARow, lastStage + 1);
      firstOffsets = Arrays.copyOf(firstOffsets, lastStage + 1);
    }
    for (int stage = 0; stage <= lastStage; stage++) {
      if (inARow[stage]++ == 0) {
        firstOffsets[stage] = offset;
      }
    }
  }
}
