package dev.weir.api.tuning;

import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import java.time.Duration;

/** When positions are committed, and how long the pipeline waits for deliveries. */
public record CheckpointSettings(
    @Setting("The time between commits.") @Default("5s") Duration interval,
    @Setting("How long a stop or a rebalance waits for deliveries.") @Default("25s")
        Duration drainTimeout,
    @Setting("With recovery off, how long a lane may be stuck behind an abandoned write.")
        @Default("120s")
        Duration stalledFailAfter) {
  public static final CheckpointSettings DEFAULT =
      new CheckpointSettings(
          Duration.ofSeconds(5), Duration.ofSeconds(25), Duration.ofSeconds(120));

  public CheckpointSettings {
    Settings.requirePositive(interval, "checkpoint.interval");
    Settings.requirePositive(drainTimeout, "checkpoint.drain_timeout");
    Settings.requirePositive(stalledFailAfter, "checkpoint.stalled_fail_after");
  }

  public CheckpointSettings withInterval(Duration value) {
    return new CheckpointSettings(value, drainTimeout, stalledFailAfter);
  }

  public CheckpointSettings withDrainTimeout(Duration value) {
    return new CheckpointSettings(interval, value, stalledFailAfter);
  }

  public CheckpointSettings withStalledFailAfter(Duration value) {
    return new CheckpointSettings(interval, drainTimeout, value);
  }
}
