package dev.weir.toolkit.source;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message together with its lane, as the engine takes it. */
record MessagePayload(Lane lane, SourceMessage message) implements Payload {
  long retainedBytes() {
    return ReadAhead.retainedBytes(value().remaining());
  }

  @Override
  public long offset() {
    return message.frame.offset();
  }

  @Override
  public ByteBuffer value() {
    return message.frame.bytes();
  }

  @Override
  public long line() {
    return message.frame.line();
  }

  @Override
  public @Nullable Preamble preamble() {
    return message.frame.preamble();
  }

  @Override
  public @Nullable WeirException defect() {
    return message.frame.defect();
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
