package dev.weir.toolkit.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message of a {@link SingleLaneSource}, not yet decoded.
 *
 * @param nextOffset the position after the message
 * @param file the name of the stream that it was cut from, for error records
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record SourceMessage(
    Framing.Frame frame,
    long nextOffset,
    @Nullable String file,
    @Nullable Instant timestamp,
    byte @Nullable [] key,
    List<Meta.Header> headers) {

  /** The array must not be changed afterwards. */
  public static SourceMessage of(long offset, byte[] value) {
    return of(new Framing.Frame(ByteBuffer.wrap(value), offset, 0, null, null), offset + 1, null);
  }

  /** A message whose value is this text in UTF-8. */
  public static SourceMessage of(long offset, String value) {
    return of(offset, value.getBytes(UTF_8));
  }

  /** A frame that the pipeline's format has cut from a stream of bytes. */
  public static SourceMessage of(Framing.Frame frame, long nextOffset, @Nullable String file) {
    return new SourceMessage(frame, nextOffset, file, null, null, List.of());
  }

  /** This message with a timestamp, a key and headers, which steps see in {@code meta}. */
  public SourceMessage withMeta(
      @Nullable Instant timestamp, byte @Nullable [] key, List<Meta.Header> headers) {
    return new SourceMessage(frame, nextOffset, file, timestamp, key, List.copyOf(headers));
  }

  FramedPayload toPayload(Lane lane) {
    return new FramedPayload(lane, frame, file, timestamp, key, headers);
  }
}
