package dev.weir.api.tuning;

import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import java.time.Duration;

/**
 * How a pipeline recovers from an outage, once its {@linkplain RetrySettings quick retries} are
 * exhausted.
 */
public record RecoverySettings(
    @Setting("Whether to retry during an outage. `false` leaves restarting to an orchestrator.")
        @Default("true")
        boolean enabled,
    @Setting("The first wait.") @Default("1s") Duration minDelay,
    @Setting("The longest wait.") @Default("10m") Duration maxDelay,
    @Setting("How many times longer each wait is than the last.") @Default("2")
        double backoffFactor,
    @Setting("The retries after which the pipeline ends as degraded.") @Default("unlimited")
        long maxRetries,
    @Setting("How long the pipeline must run healthily for the count and the wait to reset.")
        @Default("5m")
        Duration maxRetriesWindow) {

  public static final long UNLIMITED = Long.MAX_VALUE;
  public static final RecoverySettings DEFAULT =
      new RecoverySettings(
          true, Duration.ofSeconds(1), Duration.ofMinutes(10), 2, UNLIMITED, Duration.ofMinutes(5));
  public static final RecoverySettings DISABLED = DEFAULT.withEnabled(false);

  public RecoverySettings {
    Settings.requirePositive(minDelay, "recovery.min_delay");
    Settings.requirePositive(maxDelay, "recovery.max_delay");
    Settings.require(
        maxDelay.compareTo(minDelay) >= 0, "recovery.max_delay", "must not be below min_delay");
    Settings.require(backoffFactor >= 1, "recovery.backoff_factor", "must be at least 1");
    Settings.require(maxRetries >= 0, "recovery.max_retries", "must not be negative");
    Settings.requirePositive(maxRetriesWindow, "recovery.max_retries_window");
  }

  public RecoverySettings withEnabled(boolean value) {
    return new RecoverySettings(
        value, minDelay, maxDelay, backoffFactor, maxRetries, maxRetriesWindow);
  }

  public RecoverySettings withDelays(Duration min, Duration max) {
    return new RecoverySettings(enabled, min, max, backoffFactor, maxRetries, maxRetriesWindow);
  }

  public RecoverySettings withMaxRetries(long value) {
    return new RecoverySettings(
        enabled, minDelay, maxDelay, backoffFactor, value, maxRetriesWindow);
  }
}
