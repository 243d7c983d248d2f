package dev.weir.jdbc.postgres;

import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row or a change.
 *
 * @param row in the text format of COPY, up to {@code length}. A delete has what the server tells
 *     of the old row, and a truncate has nothing.
 * @param timestamp when the transaction committed; null in a snapshot
 */
record ChangePayload(
    Lane lane,
    long offset,
    @Nullable Instant timestamp,
    Change change,
    Columns preamble,
    byte[] row,
    int length)
    implements Payload {

  @Override
  public ByteBuffer value() {
    return ByteBuffer.wrap(row, 0, length);
  }
}
