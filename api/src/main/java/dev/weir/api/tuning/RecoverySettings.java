package dev.weir.api.tuning;

import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import java.time.Duration;

/**
 * How a pipeline rides out an outage.
 *
 * @param enabled off leaves restarting to an orchestrator
 * @param maxRetries after which the pipeline ends as degraded
 * @param maxRetriesWindow the healthy running after which the count and the delay start afresh
 */
public record RecoverySettings(
    @Setting("Whether to ride out outages. Off leaves restarting to an orchestrator.")
        boolean enabled,
    @Setting("The first wait.") Duration minDelay,
    @Setting("The longest wait.") Duration maxDelay,
    @Setting("How many times longer each wait is than the last.") double backoffFactor,
    @Setting("The retries after which the pipeline ends as degraded.") long maxRetries,
    @Setting("The healthy running after which the count and the wait start afresh.")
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
