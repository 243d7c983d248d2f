package dev.weir.engine.checkpoint;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.engine.plan.ErrorLimit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Applies the error limit to one lane. It is told, in order, of the payloads that gave errors. */
final class LimitWatch {
  private final ErrorLimit limit;
  private final AtomicLong runErrors;
  private final Deque<Long> window = new ArrayDeque<>(0);
  private long lastOrdinal;
  private int streak;
  private long streakOffset = Long.MAX_VALUE;

  /** {@code runErrors} is shared by all lanes of all workers. */
  LimitWatch(ErrorLimit limit, AtomicLong runErrors) {
    this.limit = limit;
    this.runErrors = runErrors;
  }

  /** A watch that goes on from here, and leaves this one and the run's count alone. */
  LimitWatch copy() {
    LimitWatch copy = new LimitWatch(limit, new AtomicLong(runErrors.get()));
    copy.window.addAll(window);
    copy.lastOrdinal = lastOrdinal;
    copy.streak = streak;
    copy.streakOffset = streakOffset;
    return copy;
  }

  /**
   * @param ordinal the payload's number among all that the lane has given
   * @return the failure, if the limit is now passed
   */
  @Nullable WeirException failed(long ordinal, long offset, int errors, boolean anyGood) {
    String reason =
        switch (limit) {
          case ErrorLimit.InARow(int payloads) -> {
            streak = anyGood ? 0 : ordinal == lastOrdinal + 1 ? streak + 1 : 1;
            lastOrdinal = ordinal;
            streakOffset = streak == 1 ? offset : streakOffset;
            yield streak >= payloads ? payloads + " payloads in a row gave only errors" : null;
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

  /** Where the current run of bad payloads began, or {@code Long.MAX_VALUE} under another limit. */
  long streakOffset() {
    return streakOffset;
  }
}
