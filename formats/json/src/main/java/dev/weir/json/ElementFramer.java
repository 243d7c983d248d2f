package dev.weir.json;

import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into the elements of its arrays, or into pretty-printed objects. */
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
  private long lineOffset;
  private boolean inArray;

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
      if (!bracket && !byteOrderMark && sign != ',' && !Brackets.isSpace(sign)) {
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
    Brackets brackets = new Brackets(offset - lineOffset);
    RecordBytes element = new RecordBytes(maxRecordSize);
    int sign = peek();
    for (; sign != END && !brackets.areCutBy(sign); sign = peek()) {
      boolean isOutside = !brackets.inText() && !brackets.areOpen();
      if (isOutside && offset > start && (sign == ',' || sign == ']' || sign == '\n')) {
        break;
      }
      element.add(sign);
      brackets.take(sign);
      advance();
      if ((sign == '}' || sign == ']') && !brackets.inText() && !brackets.areOpen()) {
        break;
      }
    }
    if (sign == END && brackets.areOpen()) {
      // An element that is cut short is an error already.
      inArray = false;
      if (element.isCutOff()) {
        throw Faults.neverEnds(maxRecordSize).with(ErrorField.LINE, startLine);
      }
    }
    return element.toFrame(start, startLine);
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
    offset++;
    if (buffer[at++] == '\n') {
      line++;
      lineOffset = offset;
    }
  }
}
