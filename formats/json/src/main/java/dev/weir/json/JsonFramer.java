package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Preamble;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.framing.InputWindow;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Detects whether a stream is JSON Lines, or an array or pretty-printed objects. */
final class JsonFramer implements Framing.Framer {
  /** Tells the reader that a frame has already been converted to UTF-8. */
  static final Preamble FRAMED = new Preamble() {};

  private static final int MAX_LOOKAHEAD = 64 << 10;

  private final InputWindow window;
  private final long resumeOffset;
  private final JsonSettings settings;
  private Framing.@Nullable Framer framer;

  JsonFramer(InputStream in, long resumeOffset, JsonSettings settings) {
    this.window = new InputWindow(Encodings.markedToUtf8(in, settings.encoding()));
    this.resumeOffset = resumeOffset;
    this.settings = settings;
  }

  @Override
  public @Nullable Frame next() throws IOException {
    if (framer == null) {
      framer =
          isLines()
              ? new LineJoiner(window, resumeOffset, settings.maxRecordSize())
              : new ElementFramer(window, resumeOffset, settings.maxRecordSize());
    }
    Frame frame = framer.next();
    return frame == null || settings.encoding().equals(UTF_8)
        ? frame
        : new Frame(frame.bytes(), frame.offset(), frame.line(), FRAMED, frame.defect());
  }

  @Override
  public long offset() {
    return framer == null ? resumeOffset : framer.offset();
  }

  /**
   * False for an array of objects, an empty array, or a pretty-printed object: a brace alone on its
   * line, unless the next line starts another object.
   */
  private boolean isLines() throws IOException {
    int first = -1;
    boolean isAlone = false;
    for (int i = 0; i < MAX_LOOKAHEAD; i++) {
      int next = window.has(i) ? window.at(i) & 0xFF : -1;
      isAlone |= first == '{' && next == '\n';
      boolean byteOrderMark = i < 3 && next >= 0xBB;
      if (BracketTracker.isSpace(next) || byteOrderMark) {
        continue;
      }
      if (first >= 0 || (next != '[' && next != '{')) {
        return first == '[' ? next != '{' && next != ']' : !isAlone || next == '{';
      }
      first = next;
    }
    return true;
  }
}
