package dev.weir.file;

import dev.weir.api.config.Setting;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link StdoutSink}. */
public record StdoutSettings(
    @Setting("How rows are written. By default as JSON Lines.") @Nullable RowFormat format,
    @Setting("When a batch is written and flushed.") Batching batch) {

  /** Someone is watching, so rows do not wait long. */
  public static final StdoutSettings DEFAULT =
      new StdoutSettings(null, new Batching(10_000, 1 << 20, Duration.ofMillis(100)));
}
