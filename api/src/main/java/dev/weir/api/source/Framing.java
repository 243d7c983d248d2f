package dev.weir.api.source;

import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts a stream of bytes into payloads. Thread-safe; each framer belongs to one thread. */
public interface Framing {
  /**
   * Creates a framer, without blocking. A later read of {@code in} may block for long, as on a
   * growing file. So the framer must return each frame as soon as it is complete, and not wait to
   * fill a buffer.
   *
   * @param in positioned at the start of the stream, after any decompression
   * @param resumeOffset 0, or an offset that this framing has given for the same stream. The framer
   *     skips the frames before it.
   */
  Framer open(InputStream in, long resumeOffset);

  /** Reads the frames of one stream. */
  interface Framer {
    /** The next frame, or null at the end of the stream. May block on the stream. */
    @Nullable Frame next() throws IOException;

    /** The offset after everything that has been returned or skipped: where to resume. */
    long offset();
  }

  /**
   * One payload's bytes, which are never reused.
   *
   * @param offset grows from frame to frame; for text it is the number of bytes before the frame
   * @param defect the record error of a frame that is too large to be kept whole, or is cut short
   */
  record Frame(
      ByteBuffer bytes,
      long offset,
      long line,
      @Nullable Preamble preamble,
      @Nullable WeirException defect) {}
}
