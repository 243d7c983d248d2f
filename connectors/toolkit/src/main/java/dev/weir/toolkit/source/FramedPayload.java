package dev.weir.toolkit.source;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A payload whose bytes and position are those of a frame. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record FramedPayload(
    Lane lane,
    Framing.Frame frame,
    @Nullable String file,
    @Nullable Instant timestamp,
    byte @Nullable [] key,
    List<Meta.Header> headers)
    implements Payload {
  @Override
  public long offset() {
    return frame.offset();
  }

  @Override
  public ByteBuffer value() {
    return frame.bytes();
  }

  @Override
  public long line() {
    return frame.line();
  }

  @Override
  public @Nullable Preamble preamble() {
    return frame.preamble();
  }

  @Override
  public @Nullable WeirException defect() {
    return frame.defect();
  }
}
