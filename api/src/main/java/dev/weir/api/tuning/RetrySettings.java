package dev.weir.api.tuning;

import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import java.time.Duration;

/**
 * The quick retries of a write or a schema look-up, before recovery takes over. Each wait doubles
 * the last, and is then shortened by a random share of up to half.
 *
 * @param maxAttempts counts the first; one attempt at a write tries each replica
 */
public record RetrySettings(
    @Setting("The first wait. Each later one is about twice as long.") @Default("100ms")
        Duration minDelay,
    @Setting("The longest wait.") @Default("5s") Duration maxDelay,
    @Setting("The attempts, with the first, after which recovery takes over.") @Default("10")
        int maxAttempts,
    @Setting("The time after which recovery takes over.") @Default("30s") Duration maxElapsed) {
  public static final RetrySettings DEFAULT =
      new RetrySettings(Duration.ofMillis(100), Duration.ofSeconds(5), 10, Duration.ofSeconds(30));

  public RetrySettings {
    Settings.requirePositive(minDelay, "retry.min_delay");
    Settings.requirePositive(maxDelay, "retry.max_delay");
    Settings.require(maxAttempts > 0, "retry.max_attempts", "must be at least 1");
    Settings.requirePositive(maxElapsed, "retry.max_elapsed");
  }
}
