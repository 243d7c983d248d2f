package dev.weir.toolkit.source;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Lane;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message together with its lane, as the engine takes it. */
record MessagePayload(Lane lane, SourceMessage message) implements FramedPayload {
  long retainedBytes() {
    return ReadAhead.retainedBytes(value().remaining());
  }

  @Override
  public Framing.Frame frame() {
    return message.frame;
  }

  @Override
  public @Nullable String file() {
    return message.file;
  }

  @Override
  public @Nullable Instant timestamp() {
    return message.timestamp;
  }

  @Override
  public byte @Nullable [] key() {
    return message.key;
  }

  @Override
  public List<Header> headers() {
    return message.headers;
  }
}
