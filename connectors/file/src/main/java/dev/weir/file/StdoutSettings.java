package dev.weir.file;

import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link StdoutSink}. */
public record StdoutSettings(
    @Setting("How rows are written. If absent, as JSON Lines.") @Nullable RowFormat format,
    // Someone may be watching, so rows do not wait long.
    @Setting("When a batch is written and flushed.") @Default("{max_bytes: 1MiB, linger: 100ms}")
        Batching batch) {

  public static final StdoutSettings DEFAULT = new StdoutSettingsBuilder().build();
}
