package dev.weir.engine.checkpoint;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorLimit;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.ArrayDeque;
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

  private ConsecutiveFailures consecutive = new ConsecutiveFailures();

  /** {@code runErrors} is shared by all lanes of all workers. */
  ErrorLimitTracker(ErrorLimit limit, AtomicLong runErrors) {
    this.limit = limit;
    this.runErrors = runErrors;
  }

  /** A tracker with the same state, whose use changes neither this one nor the run's count. */
  ErrorLimitTracker copy() {
    ErrorLimitTracker copy = new ErrorLimitTracker(limit, new AtomicLong(runErrors.get()));
    copy.window.addAll(window);
    copy.consecutive = consecutive.copy();
    return copy;
  }

  /** While this is false, the caller may skip {@link #succeeded}. */
  boolean hasConsecutiveFailures() {
    return !consecutive.isEmpty();
  }

  /** A payload has reached this stage, and has given no error. */
  void succeeded(int lastStage) {
    consecutive.reset(lastStage);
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
              consecutive.reset(lastStage);
            } else {
              consecutive.add(lastStage, offset);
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
    return limit instanceof ErrorLimit.InARow(int payloads)
        ? consecutive.firstOffsetOf(payloads)
        : Long.MAX_VALUE;
  }
}
