package dev.weir.engine.retry;

import dev.weir.api.Metrics;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Retry;
import dev.weir.api.report.Status;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.engine.run.RunContext;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Schedules the long waits of one part of a run, such as a reader or a shard, in an outage. */
public final class Recovery {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final long NEVER = Long.MAX_VALUE;

  private final RunContext run;
  private final RecoverySettings settings;
  private final String stage;
  private final Metrics.Counter attempts;
  private long retries;
  private long retryAtNanos;
  private long healthySinceNanos = NEVER;
  private @Nullable WeirException cause;

  public Recovery(RunContext run, String stage) {
    this.run = run;
    this.settings = run.tuning().recovery();
    this.stage = stage;
    this.attempts =
        run.metrics()
            .counter(
                "etl_recovery_attempts_total",
                "Waits that recovery has begun",
                Map.of("stage", stage));
  }

  /**
   * Schedules another attempt after a failure or, if there may be none, ends the run.
   *
   * @param firstStart true if this part has never worked. Some failures then mean a wrong setting,
   *     and are not retried.
   * @return whether there will be another attempt
   */
  public boolean schedule(WeirException failure, boolean firstStart, long nowNanos) {
    RecoveryHint hint = failure.descriptor().hint();
    if (!settings.enabled() || !hint.isRetryable() || (firstStart && hint.isFatalAtFirstStart())) {
      run.supervisor().fail(failure);
      return false;
    }
    if (nowNanos - healthySinceNanos >= settings.maxRetriesWindow().toNanos()) {
      retries = 0;
    }
    if (retries >= settings.maxRetries()) {
      run.supervisor().end(Status.DEGRADED, failure);
      return false;
    }
    long delayNanos =
        Math.max(
            Backoff.retryAfterNanos(failure),
            Backoff.delayNanos(
                settings.minDelay(), settings.backoffFactor(), ++retries, settings.maxDelay()));
    retryAtNanos = nowNanos + delayNanos;
    healthySinceNanos = NEVER;
    cause = failure;
    attempts.add(1);
    Duration delay = Duration.ofNanos(delayNanos);
    run.supervisor()
        .reportRetry(
            this, new Retry(stage, retries, delay, run.scheduler().now().plus(delay), failure));
    LOG.log(
        Level.WARNING,
        () ->
            String.format(
                Locale.ROOT,
                "%s: retry %d of %s in %.1f s, after %s",
                run.pipeline(),
                retries,
                stage,
                delayNanos / 1e9,
                failure.getMessage()));
    return true;
  }

  public void succeeded(long nowNanos) {
    if (cause != null) {
      cause = null;
      healthySinceNanos = nowNanos;
      retryAtNanos = 0;
      run.supervisor().reportRetry(this, null);
      LOG.log(Level.INFO, () -> run.pipeline() + ": " + stage + " has recovered");
    }
  }

  public boolean isDue(long nowNanos) {
    return nowNanos >= retryAtNanos;
  }

  /** The last failure, while the outage lasts. */
  public @Nullable WeirException cause() {
    return cause;
  }
}
