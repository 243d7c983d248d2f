package dev.weir.engine.retry;

import dev.weir.api.error.WeirException;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.engine.run.RunContext;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/** The quick retries of one operation: capped, exponential, with jitter, and bounded. */
public final class Backoff {
  private final RetrySettings settings;
  private final RandomGenerator random;
  private long failures;
  private long firstFailureNanos;
  private long retryAtNanos;

  public Backoff(RunContext run) {
    this.settings = run.tuning().retry();
    this.random = run.scheduler().random();
  }

  /** Counts a failure, and returns whether the settings allow another attempt. */
  public boolean schedule(long nowNanos) {
    return schedule(nowNanos, 0);
  }

  /** The same, for a server that has asked for a wait of at least {@code retryAfterNanos}. */
  public boolean schedule(long nowNanos, long retryAfterNanos) {
    if (failures++ == 0) {
      firstFailureNanos = nowNanos;
    }
    long delay = delayNanos(settings.minDelay(), 2, failures, settings.maxDelay());
    long retryAt = nowNanos + Math.max(retryAfterNanos, delay - random.nextLong(delay / 2 + 1));
    if (failures >= settings.maxAttempts()
        || retryAt - firstFailureNanos > settings.maxElapsed().toNanos()) {
      return false;
    }
    retryAtNanos = retryAt;
    return true;
  }

  public boolean isDue(long nowNanos) {
    return nowNanos >= retryAtNanos;
  }

  public void reset() {
    failures = 0;
  }

  /** The wait that a server has asked for, up to an hour, since more is likely a mistake. */
  public static long retryAfterNanos(WeirException failure) {
    return Math.min(TimeUnit.NANOSECONDS.convert(failure.retryAfter()), TimeUnit.HOURS.toNanos(1));
  }

  /** The wait after the {@code failures}th failure. */
  static long delayNanos(Duration min, double factor, long failures, Duration max) {
    return Math.min(
        (long) (min.toNanos() * Math.pow(factor, (double) (failures - 1))), max.toNanos());
  }
}
