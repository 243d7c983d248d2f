package dev.weir.toolkit.source;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A payload whose bytes and position are those of a frame. */
public interface FramedPayload extends Payload {
  Framing.Frame frame();

  @Override
  default long offset() {
    return frame().offset();
  }

  @Override
  default ByteBuffer value() {
    return frame().bytes();
  }

  @Override
  default long line() {
    return frame().line();
  }

  @Override
  default @Nullable Preamble preamble() {
    return frame().preamble();
  }

  @Override
  default @Nullable WeirException defect() {
    return frame().defect();
  }
}
