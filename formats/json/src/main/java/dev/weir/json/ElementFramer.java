package dev.weir.json;

import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.InputWindow;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Splits a stream into the elements of its arrays, or into pretty-printed objects. */
final class ElementFramer implements Framing.Framer {
  private static final int END = -1;

  private final InputWindow window;
  private final long resumeOffset;
  private final int maxRecordSize;
  private long line = 1;
  private long lineOffset;
  private boolean inArray;

  ElementFramer(InputWindow window, long resumeOffset, int maxRecordSize) {
    this.window = window;
    this.resumeOffset = resumeOffset;
    this.maxRecordSize = maxRecordSize;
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
    return new Frame(
        ByteBuffer.allocate(0), window.offset(), line, null, JsonFailures.unclosedArray());
  }

  @Override
  public long offset() {
    return Math.max(window.offset(), resumeOffset);
  }

  private boolean skipToElement() throws IOException {
    for (int next = peek(); next != END; next = peek()) {
      boolean bracket = next == (inArray ? ']' : '[');
      boolean byteOrderMark = window.offset() < 3 && next >= 0xBB;
      if (!bracket && !byteOrderMark && next != ',' && !BracketTracker.isSpace(next)) {
        return true;
      }
      inArray ^= bracket;
      advance();
    }
    return false;
  }

  private Frame element() throws IOException {
    long start = window.offset();
    long startLine = line;
    BracketTracker brackets = new BracketTracker(window.offset() - lineOffset);
    RecordBytes element = new RecordBytes(maxRecordSize);
    int next = peek();
    for (; next != END && !brackets.isTruncatedBy(next); next = peek()) {
      boolean isOutside = !brackets.inString() && !brackets.isOpen();
      if (isOutside && window.offset() > start && (next == ',' || next == ']' || next == '\n')) {
        break;
      }
      element.add(next);
      brackets.accept(next);
      advance();
      if ((next == '}' || next == ']') && !brackets.inString() && !brackets.isOpen()) {
        break;
      }
    }
    if (next == END && brackets.isOpen()) {
      // The truncated element fails, so the unclosed array needs no second error.
      inArray = false;
      if (element.isCutOff()) {
        throw JsonFailures.neverEnds(maxRecordSize).with(ErrorField.LINE, startLine);
      }
    }
    return element.toFrame(start, startLine);
  }

  private int peek() throws IOException {
    return window.has(0) ? window.at(0) & 0xFF : END;
  }

  private void advance() {
    if (window.at(0) == '\n') {
      line++;
      lineOffset = window.offset() + 1;
    }
    window.consume(1);
  }
}
