package dev.weir.file;

import dev.weir.api.source.Framing;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Skips the NULs at the start of a stream, which still count in offsets. They are the hole that a
 * writer without {@code O_APPEND} leaves when it keeps writing to a truncated file. The stream must
 * support marks.
 */
record HoleSkipping(Framing framing) implements Framing {
  /** Text in UTF-32 may start with three NULs, which are no hole. */
  private static final int MIN_HOLE_BYTES = 4;

  @Override
  public Framer open(InputStream in, long resumeOffset) {
    return new Framer() {
      private @Nullable Framer framer;
      private long hole;

      @Override
      public @Nullable Frame next() throws IOException {
        if (framer == null) {
          skipHole();
          framer = framing.open(in, Math.max(0, resumeOffset - hole));
        }
        Frame frame = framer.next();
        return frame == null || hole == 0
            ? frame
            : new Frame(
                frame.bytes(),
                hole + frame.offset(),
                frame.line(),
                frame.preamble(),
                frame.defect());
      }

      @Override
      public long offset() {
        return framer == null ? resumeOffset : hole + framer.offset();
      }

      private void skipHole() throws IOException {
        in.mark(MIN_HOLE_BYTES);
        while (in.read() == 0) {
          if (++hole >= MIN_HOLE_BYTES) {
            in.mark(1);
          }
        }
        in.reset();
        hole = hole < MIN_HOLE_BYTES ? 0 : hole;
      }
    };
  }
}
