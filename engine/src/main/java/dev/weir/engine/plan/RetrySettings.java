package dev.weir.engine.plan;

import dev.weir.api.Settings;
import java.time.Duration;

/**
 * The quick retries of a write or a schema look-up, before recovery takes over. Each wait is twice
 * the last, less up to half at random.
 *
 * @param maxAttempts counts the first; one attempt at a write tries each replica
 */
public record RetrySettings(
    Duration minDelay, Duration maxDelay, int maxAttempts, Duration maxElapsed) {
  public static final RetrySettings DEFAULT =
      new RetrySettings(Duration.ofMillis(100), Duration.ofSeconds(5), 10, Duration.ofSeconds(30));

  public RetrySettings {
    Settings.requirePositive(minDelay, "retry.min_delay");
    Settings.requirePositive(maxDelay, "retry.max_delay");
    Settings.require(maxAttempts > 0, "retry.max_attempts", "must be at least 1");
    Settings.requirePositive(maxElapsed, "retry.max_elapsed");
  }
}
