package dev.weir.csv;

import static dev.weir.csv.Delimiters.QUOTE;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.LineFraming;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an input at the line breaks that are not in quotes.
 *
 * <p>A quote that never closes shows only later: the input ends, the record outgrows all limits, or
 * what would close it has text after it, and so opens another row's cell. The record is then just
 * its first line, and cutting goes on from the second.
 */
final class RecordCutter {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final Window window;
  private final byte delimiter;
  private final boolean quoting;
  private final boolean escapes;
  private final int maxRecordSize;
  private final int reach;

  private long line = 1;
  private int innerBreaks;
  private boolean afterCarriageReturn;
  private boolean inOverlongLine;

  /** Quotes that are open at a line break before this offset are known not to close. */
  private long unclosedUpTo;

  RecordCutter(Window window, byte delimiter, CsvFormat format) {
    CsvSettings settings = format.settings();
    this.window = window;
    this.delimiter = delimiter;
    this.quoting =
        settings.quotesWith(delimiter == Delimiters.UNKNOWN ? format.usualDelimiter() : delimiter);
    this.escapes = settings.backslashEscapes();
    this.maxRecordSize = settings.maxRecordSize();
    this.reach = LineFraming.wholeLimit(maxRecordSize);
  }

  /** The next record, without its line ending, or null at the end. It may be empty. */
  @Nullable Frame next(@Nullable Header header) throws IOException {
    if (!reachRecord()) {
      return null;
    }
    long offset = window.offset();
    if (offset == 0) {
      skipByteOrderMark();
    }
    int length = measure();
    WeirException defect = length > reach ? LineFraming.cutOff(maxRecordSize) : null;
    Frame frame =
        new Frame(
            window.copy(defect == null ? length : maxRecordSize), offset, line, header, defect);
    line += innerBreaks;
    window.consume(length);
    if (!inOverlongLine) {
      consumeLineEnd();
    }
    return frame;
  }

  /** Passes over what is left of the last record, which was not worth waiting for. */
  private boolean reachRecord() throws IOException {
    while (inOverlongLine && window.has(0)) {
      window.consume(window.findBreakOr((byte) '\n', 0));
      inOverlongLine = window.size() == 0;
      consumeLineEnd();
    }
    if (afterCarriageReturn && window.has(0)) {
      consumeLineFeed();
    }
    return window.has(0);
  }

  private void consumeLineEnd() {
    if (window.size() > 0) {
      afterCarriageReturn = window.at(0) == '\r';
      window.consume(1);
      line++;
      if (afterCarriageReturn && window.size() > 0) {
        consumeLineFeed();
      }
    }
  }

  private void consumeLineFeed() {
    window.consume(window.at(0) == '\n' ? 1 : 0);
    afterCarriageReturn = false;
  }

  private void skipByteOrderMark() throws IOException {
    for (int i = 0; i < BYTE_ORDER_MARK.length; i++) {
      if (!window.has(i) || window.at(i) != BYTE_ORDER_MARK[i]) {
        return;
      }
    }
    window.consume(BYTE_ORDER_MARK.length);
  }

  /** The length of the record with which the window starts. */
  private int measure() throws IOException {
    innerBreaks = 0;
    int firstBreak = -1;
    int lastBreak = -1;
    int openedAt = -1;
    for (int i = seek(0); ; i = seek(i + 1)) {
      if (i > reach || i == window.size()) {
        if (firstBreak >= 0 && (openedAt >= 0 || i > reach)) {
          return firstLineOnly(firstBreak, Math.min(i, reach));
        }
        inOverlongLine = i > reach;
        return i;
      }
      if (window.at(i) != QUOTE) {
        if (openedAt < 0 || window.offset() + i < unclosedUpTo) {
          return i;
        }
        innerBreaks += window.at(i) == '\n' && window.at(i - 1) == '\r' ? 0 : 1;
        firstBreak = firstBreak < 0 ? i : firstBreak;
        lastBreak = i;
      } else if (openedAt < 0) {
        openedAt = startsCell(i) ? i : -1;
      } else if (window.has(i + 1) && window.at(i + 1) == QUOTE) {
        i++;
      } else if (lastBreak > openedAt && !endsCell(i)) {
        return firstLineOnly(firstBreak, i);
      } else {
        openedAt = -1;
      }
    }
  }

  private int firstLineOnly(int length, int searched) {
    unclosedUpTo = window.offset() + searched;
    innerBreaks = 0;
    return length;
  }

  /** The index of the next line break or quote, of the input's end, or of a byte out of reach. */
  private int seek(int from) throws IOException {
    int i = seekAny(from);
    while (escapes && i <= reach && i < window.size() && isText(i)) {
      innerBreaks += window.at(i) == '\n' ? 1 : 0;
      i = seekAny(i + 1);
    }
    return i;
  }

  /** MySQL leaves a carriage return as it is, unless it begins the line ending. */
  private boolean isText(int index) throws IOException {
    return window.isEscaped(index)
        || switch (window.at(index)) {
          case '\r' -> window.has(index + 1) && window.at(index + 1) != '\n';
          case '\n' -> index > 0 && window.at(index - 1) == '\r' && window.isEscaped(index - 1);
          default -> false;
        };
  }

  private int seekAny(int from) throws IOException {
    byte wanted = quoting ? QUOTE : (byte) '\n';
    int i = window.findBreakOr(wanted, from);
    while (i == window.size() && i <= reach && window.has(i)) {
      i = window.findBreakOr(wanted, i);
    }
    return i;
  }

  private boolean startsCell(int quote) {
    int i = quote - 1;
    while (i >= 0 && Delimiters.isPadding(window.at(i), delimiter)) {
      i--;
    }
    return i < 0 || Delimiters.matches(window.at(i), delimiter);
  }

  private boolean endsCell(int quote) throws IOException {
    for (int i = quote + 1; i <= reach && window.has(i); i++) {
      byte found = window.at(i);
      if (!Delimiters.isPadding(found, delimiter)) {
        return found == '\n' || found == '\r' || Delimiters.matches(found, delimiter);
      }
    }
    return true;
  }
}
