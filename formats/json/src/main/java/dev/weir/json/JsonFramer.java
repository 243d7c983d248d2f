package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Preamble;
import dev.weir.toolkit.framing.Encodings;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Looks at the start of a stream, to tell JSON Lines from an array or pretty-printed objects. */
final class JsonFramer implements Framing.Framer {
  /** Marks frames as having come through here, and so as being UTF-8 already. */
  static final Preamble FRAMED = new Preamble() {};

  private static final int BUFFER_SIZE = 64 << 10;

  private final InputStream in;
  private final long resumeOffset;
  private final JsonSettings settings;
  private Framing.@Nullable Framer framer;

  JsonFramer(InputStream in, long resumeOffset, JsonSettings settings) {
    this.in = new BufferedInputStream(Encodings.markedToUtf8(in, settings.encoding()));
    this.resumeOffset = resumeOffset;
    this.settings = settings;
  }

  @Override
  public @Nullable Frame next() throws IOException {
    if (framer == null) {
      framer =
          isLines()
              ? new LineJoiner(in, resumeOffset, settings.maxRecordSize())
              : new ElementFramer(in, resumeOffset, settings.maxRecordSize(), BUFFER_SIZE);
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
   * An array starts with a bracket and then an object, or ends. A pretty-printed object starts with
   * a lone brace, and then anything but the next line of JSON Lines.
   */
  private boolean isLines() throws IOException {
    in.mark(BUFFER_SIZE);
    int first = -1;
    boolean isAlone = false;
    boolean lines = true;
    for (int count = 0; count < BUFFER_SIZE; count++) {
      int sign = in.read();
      isAlone |= first == '{' && sign == '\n';
      if (Brackets.isSpace(sign) || (count < 3 && sign >= 0xBB)) {
        continue;
      }
      if (first >= 0 || (sign != '[' && sign != '{')) {
        lines = first == '[' ? sign != '{' && sign != ']' : !isAlone || sign == '{';
        break;
      }
      first = sign;
    }
    in.reset();
    return lines;
  }
}
