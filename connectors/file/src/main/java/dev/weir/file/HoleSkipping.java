package dev.weir.file;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Framing.Framer;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Frames a stream that starts with a hole of NULs, which still count in offsets. A writer without
 * {@code O_APPEND} leaves such a hole when it keeps writing to a truncated file.
 */
record HoleSkipping(Framer framer, long hole) implements Framer {
  /** Text in UTF-32 may start with three NULs, which are no hole. */
  private static final int MIN_HOLE_BYTES = 4;

  /** Skips the hole, if there is one, and frames the rest. The stream must support marks. */
  static Framer open(Framing framing, InputStream in, long resumeOffset) throws IOException {
    long hole = 0;
    in.mark(MIN_HOLE_BYTES);
    while (in.read() == 0) {
      if (++hole >= MIN_HOLE_BYTES) {
        in.mark(1);
      }
    }
    in.reset();
    return hole < MIN_HOLE_BYTES
        ? framing.open(in, resumeOffset)
        : new HoleSkipping(framing.open(in, Math.max(0, resumeOffset - hole)), hole);
  }

  @Override
  public @Nullable Frame next() throws IOException {
    Frame frame = framer.next();
    return frame == null
        ? null
        : new Frame(
            frame.bytes(), hole + frame.offset(), frame.line(), frame.preamble(), frame.defect());
  }

  @Override
  public long offset() {
    return hole + framer.offset();
  }
}
