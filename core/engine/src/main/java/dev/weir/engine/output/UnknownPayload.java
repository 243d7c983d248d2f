package dev.weir.engine.output;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Stands in for the payload of a record that a stage has held back, since that is not known. */
public record UnknownPayload(String id) implements Payload {
  @Override
  public Lane lane() {
    return new Lane("held", id);
  }

  @Override
  public long offset() {
    return 0;
  }

  @Override
  public @Nullable ByteBuffer value() {
    return null;
  }
}
