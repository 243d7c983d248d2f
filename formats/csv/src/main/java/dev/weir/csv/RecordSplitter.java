package dev.weir.csv;

import static dev.weir.csv.Delimiters.QUOTE;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.InputWindow;
import dev.weir.toolkit.framing.LineFraming;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Splits an input into records, at the line breaks outside quotes.
 *
 * <p>A quote counts as unclosed if the input ends inside it, if the record outgrows the size limit,
 * or if the quote that would close it has text after it, and so opens a cell of another row. The
 * record is then only its first line, and splitting continues with the second line.
 */
final class RecordSplitter {
  private final InputWindow window;
  private final byte delimiter;
  private final boolean quoting;
  private final boolean escapes;
  private final int maxRecordSize;
  private final int wholeLimit;

  private long line = 1;
  private int innerBreaks;
  private boolean afterCarriageReturn;
  private boolean inOverlongLine;

  /** Quotes that are open at a line break before this offset are known not to close. */
  private long unclosedUpTo;

  RecordSplitter(InputWindow window, byte delimiter, CsvFormat format) {
    CsvSettings settings = format.settings();
    this.window = window;
    this.delimiter = delimiter;
    this.quoting =
        settings.quotesWith(
            delimiter == Delimiters.UNKNOWN ? format.defaultDelimiter() : delimiter);
    this.escapes = settings.backslashEscapes();
    this.maxRecordSize = settings.maxRecordSize();
    this.wholeLimit = LineFraming.wholeLimit(maxRecordSize);
  }

  /** The next record, without its line ending, or null at the end. It may be empty. */
  @Nullable Frame next(@Nullable CsvHeader header) throws IOException {
    if (!skipToRecord()) {
      return null;
    }
    long offset = window.offset();
    if (offset == 0) {
      window.consume(window.byteOrderMarkLength());
    }
    int length = recordLength();
    WeirException defect = length > wholeLimit ? LineFraming.cutOff(maxRecordSize) : null;
    Frame frame =
        new Frame(
            window.copy(0, defect == null ? length : maxRecordSize), offset, line, header, defect);
    line += innerBreaks;
    window.consume(length);
    if (!inOverlongLine) {
      consumeLineEnd();
    }
    return frame;
  }

  /** Skips the rest of an oversized line, or the LF of a CRLF, which next() did not wait for. */
  private boolean skipToRecord() throws IOException {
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

  /** The length of the record with which the window starts. */
  private int recordLength() throws IOException {
    innerBreaks = 0;
    int firstBreak = -1;
    int lastBreak = -1;
    int openedAt = -1;
    for (int i = seek(0); ; i = seek(i + 1)) {
      if (i > wholeLimit || i == window.size()) {
        if (firstBreak >= 0 && (openedAt >= 0 || i > wholeLimit)) {
          return firstLineOnly(firstBreak, Math.min(i, wholeLimit));
        }
        inOverlongLine = i > wholeLimit;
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

  /** The index of the next line break or quote, of the input's end, or past the size limit. */
  private int seek(int from) throws IOException {
    int i = seekAny(from);
    while (escapes && i <= wholeLimit && i < window.size() && isLiteral(i)) {
      innerBreaks += window.at(i) == '\n' ? 1 : 0;
      i = seekAny(i + 1);
    }
    return i;
  }

  /** Whether this quote or break is part of a cell. MySQL does not escape a cell's lone CR. */
  private boolean isLiteral(int index) throws IOException {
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
    while (i == window.size() && i <= wholeLimit && window.has(i)) {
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
    for (int i = quote + 1; i <= wholeLimit && window.has(i); i++) {
      byte found = window.at(i);
      if (!Delimiters.isPadding(found, delimiter)) {
        return found == '\n' || found == '\r' || Delimiters.matches(found, delimiter);
      }
    }
    return true;
  }
}
