package dev.weir.engine.checkpoint;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorLimit;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Applies the error limit to one lane. It is told of the lane's payloads in order. */
final class LimitWatch {
  private final ErrorLimit limit;
  private final AtomicLong runErrors;
  private final Deque<Long> window = new ArrayDeque<>(0);
  private Streaks streaks = new Streaks();

  /** {@code runErrors} is shared by all lanes of all workers. */
  LimitWatch(ErrorLimit limit, AtomicLong runErrors) {
    this.limit = limit;
    this.runErrors = runErrors;
  }

  /** A watch that goes on from here, and leaves this one and the run's count alone. */
  LimitWatch copy() {
    LimitWatch copy = new LimitWatch(limit, new AtomicLong(runErrors.get()));
    copy.window.addAll(window);
    copy.streaks = streaks.copy();
    return copy;
  }

  /** If false, it need not be told of payloads without errors. */
  boolean hasStreak() {
    return !streaks.isEmpty();
  }

  /** A payload has given no error, and got as far as this stage. */
  void passed(int lastStage) {
    streaks.end(lastStage);
  }

  /**
   * @param ordinal the payload's number among all that the lane has given
   * @param lastStage how far it got
   * @return the failure, if the limit is now passed
   */
  @Nullable WeirException failed(long ordinal, long offset, int errors, int lastStage) {
    String reason =
        switch (limit) {
          case ErrorLimit.InARow(int payloads) -> {
            if (lastStage == Ticket.WRITTEN) {
              streaks.end(lastStage);
            } else {
              streaks.extend(lastStage, offset);
            }
            yield streakOffset() == Long.MAX_VALUE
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

  /** Where the streak that has passed the limit began, or {@code Long.MAX_VALUE}. */
  long streakOffset() {
    return limit instanceof ErrorLimit.InARow(int payloads)
        ? streaks.firstOffsetOf(payloads)
        : Long.MAX_VALUE;
  }
}
