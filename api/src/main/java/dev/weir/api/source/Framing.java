package dev.weir.api.source;

import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts a stream of bytes into payloads. Thread-safe; each framer belongs to one thread. */
public interface Framing {
  /**
   * @param in positioned at {@code offset}, which is 0 or where a frame starts or ends
   * @param line the number of the line at {@code offset}, counted from 1
   */
  Framer open(InputStream in, long offset, long line);

  /** Reads the frames of one stream. */
  interface Framer {
    /** The next frame, or null at the end of the stream. May block on the stream. */
    @Nullable Frame next() throws IOException;

    /** The offset after all that has been returned or passed over: where to resume. */
    long offset();
  }

  /**
   * One payload's bytes, which are never reused.
   *
   * @param defect the record error of a frame that is too large to be kept whole
   */
  record Frame(ByteBuffer bytes, long offset, long line, @Nullable WeirException defect) {}
}
