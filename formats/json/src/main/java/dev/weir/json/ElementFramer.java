package dev.weir.json;

import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.LineFraming;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into the elements of its arrays, or into pretty-printed objects, by following
 * brackets and quotes. Whether an element is good JSON is the reader's to say.
 */
final class ElementFramer implements Framing.Framer {
  private static final int END = -1;

  private final InputStream in;
  private final long resumeOffset;
  private final int maxRecordSize;
  private final byte[] buffer;
  private int at;
  private int end;
  private long offset;
  private long line = 1;
  private boolean inArray;
  private byte[] element = new byte[256];

  ElementFramer(InputStream in, long resumeOffset, int maxRecordSize, int bufferSize) {
    this.in = in;
    this.resumeOffset = resumeOffset;
    this.maxRecordSize = maxRecordSize;
    this.buffer = new byte[bufferSize];
  }

  @Override
  public @Nullable Frame next() throws IOException {
    while (skipToElement()) {
      Frame frame = element();
      if (frame.offset() >= resumeOffset) {
        return frame;
      }
    }
    if (!inArray) {
      return null;
    }
    inArray = false;
    return new Frame(ByteBuffer.allocate(0), offset, line, null, Faults.unclosedArray());
  }

  @Override
  public long offset() {
    return Math.max(offset, resumeOffset);
  }

  private boolean skipToElement() throws IOException {
    for (int sign = peek(); sign != END; sign = peek()) {
      boolean bracket = sign == (inArray ? ']' : '[');
      boolean byteOrderMark = offset < 3 && sign >= 0xBB;
      if (!bracket && !byteOrderMark && sign != ',' && !isSpace(sign)) {
        return true;
      }
      inArray ^= bracket;
      advance();
    }
    return false;
  }

  private Frame element() throws IOException {
    long start = offset;
    long startLine = line;
    long depth = 0;
    boolean inText = false;
    boolean escaped = false;
    for (int sign = peek(); sign != END; sign = peek()) {
      if (!inText && depth <= 0 && offset > start && (sign == ',' || sign == ']' || sign == '\n')) {
        break;
      }
      keep(offset - start, sign);
      advance();
      if (inText) {
        // Text has no line feeds, so a missing quote costs no more than its line.
        inText = sign != '\n' && (escaped || sign != '"');
        escaped = !escaped && sign == '\\';
      } else if (sign == '{' || sign == '[') {
        depth++;
      } else if ((sign == '}' || sign == ']') && --depth <= 0) {
        break;
      } else {
        inText = sign == '"';
      }
    }
    // An element that is cut short is an error already.
    inArray &= depth <= 0;
    long size = offset - start;
    ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(element, (int) Math.min(size, maxRecordSize)));
    if (size > maxRecordSize && depth > 0) {
      throw Faults.neverEnds(maxRecordSize).with(ErrorField.LINE, startLine);
    }
    return new Frame(
        bytes,
        start,
        startLine,
        null,
        size > maxRecordSize ? LineFraming.tooLarge(maxRecordSize) : null);
  }

  private void keep(long index, int sign) {
    if (index < maxRecordSize) {
      if (index == element.length) {
        element = Arrays.copyOf(element, (int) Math.min(2 * index, maxRecordSize));
      }
      element[(int) index] = (byte) sign;
    }
  }

  private int peek() throws IOException {
    while (at == end) {
      int count = in.read(buffer);
      if (count < 0) {
        return END;
      }
      at = 0;
      end = count;
    }
    return buffer[at] & 0xFF;
  }

  private void advance() {
    line += buffer[at++] == '\n' ? 1 : 0;
    offset++;
  }

  static boolean isSpace(int sign) {
    return sign == ' ' || sign == '\n' || sign == '\r' || sign == '\t';
  }
}
