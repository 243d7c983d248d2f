package dev.weir.toolkit.framing;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The framer of {@link LineFraming}. */
final class LineFramer implements Framing.Framer {
  private static final byte LINE_FEED = '\n';

  private final InputWindow window;
  private final long resumeOffset;
  private final int maxRecordSize;
  private final int wholeLimit;
  private final boolean skipsBlankLines;
  private long line = 1;

  LineFramer(InputWindow window, long resumeOffset, LineFraming framing) {
    this.window = window;
    this.resumeOffset = resumeOffset;
    this.maxRecordSize = framing.maxRecordSize();
    this.wholeLimit = LineFraming.wholeLimit(maxRecordSize);
    this.skipsBlankLines = framing.skipsBlankLines();
  }

  @Override
  public @Nullable Frame next() throws IOException {
    while (window.has(0)) {
      Frame frame = nextLine();
      if (frame != null) {
        return frame;
      }
    }
    return null;
  }

  @Override
  public long offset() {
    return window.offset();
  }

  /** Consumes one line, and returns null if it is skipped. */
  private @Nullable Frame nextLine() throws IOException {
    int start = window.byteOrderMarkLength();
    int end = window.find(LINE_FEED, start);
    // The byte after the limit may be a carriage return, which does not count.
    while (end == window.size() && end - start <= wholeLimit + 1 && window.has(end)) {
      end = window.find(LINE_FEED, end);
    }
    Frame frame = window.offset() < resumeOffset ? null : frameOf(start, end);
    window.consume(end);
    // Discard the rest of an oversized line.
    while (window.size() == 0 && window.has(0)) {
      window.consume(window.find(LINE_FEED, 0));
    }
    if (window.size() > 0) {
      window.consume(1);
      line++;
    }
    return frame;
  }

  private @Nullable Frame frameOf(int start, int lineFeed) {
    int end = lineFeed > start && window.at(lineFeed - 1) == '\r' ? lineFeed - 1 : lineFeed;
    if (end - start > wholeLimit) {
      return new Frame(
          window.copy(start, start + maxRecordSize),
          offset(),
          line,
          null,
          LineFraming.cutOff(maxRecordSize));
    }
    return skipsBlankLines && isBlank(start, end)
        ? null
        : new Frame(window.copy(start, end), offset(), line, null, null);
  }

  private boolean isBlank(int start, int end) {
    for (int i = start; i < end; i++) {
      if (window.at(i) != ' ' && window.at(i) != '\t' && window.at(i) != '\r') {
        return false;
      }
    }
    return true;
  }
}
