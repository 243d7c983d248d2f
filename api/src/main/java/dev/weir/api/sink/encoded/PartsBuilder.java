package dev.weir.api.sink.encoded;

import dev.weir.api.format.PartEncoder;
import dev.weir.api.sink.TruncatableBuilder;

/** A builder of encoded rows that a fused pipeline can write to, with no object for a row. */
public interface PartsBuilder extends TruncatableBuilder<EncodedBlock> {
  /** Takes a row in place of {@link #writer()}. {@link #endRow()} follows, as for any row. */
  PartEncoder parts();
}
