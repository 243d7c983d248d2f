package dev.weir.api.sink;

import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import java.time.Duration;

/** When a batch is closed and written: at the first of these limits, per worker and shard. */
public record Batching(
    @Setting("The most rows in a batch.") @Default("10000") int maxRows,
    @Setting("Roughly the most memory that a batch takes.") @Default("8MiB") long maxBytes,
    @Setting("How long the first row of a batch may wait for more.") @Default("1s")
        Duration linger) {
  // Repeats the annotations, because reading them would slow every start. A test compares the two.
  public static final Batching DEFAULT = new Batching(10_000, 8 << 20, Duration.ofSeconds(1));

  public Batching {
    Settings.require(maxRows > 0, "batch.max_rows", "must be at least 1");
    Settings.require(
        maxBytes > 0 && maxBytes <= 1 << 30, "batch.max_bytes", "must be between 1 byte and 1 GiB");
    Settings.require(
        !linger.isNegative() && linger.toDays() < 1,
        "batch.linger",
        "must be from zero to under a day");
  }
}
