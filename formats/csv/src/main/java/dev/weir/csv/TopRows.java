package dev.weir.csv;

import static dev.weir.csv.Delimiters.UNKNOWN;

import dev.weir.api.source.Framing.Frame;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The first rows of an input that are not empty, which are read as they are asked for. Once they
 * end like a table, only bytes that have already arrived are looked at, so that the records of a
 * growing file are not held back.
 */
final class TopRows {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_LINES = 10_000;
  private static final int MAX_ROWS = 100;

  private final Window window;
  private final boolean isHeaderLineSet;
  private final byte usualDelimiter;
  private final RecordCutter cutter;
  private final Cells splitter;
  private final List<Frame> rows = new ArrayList<>();

  /** The indexes of the rows that have an empty row above them. */
  private final BitSet afterGap = new BitSet();

  private byte delimiter;
  private boolean stopped;

  TopRows(Window window, CsvFormat format) {
    CsvSettings settings = format.settings();
    this.window = window;
    this.isHeaderLineSet = settings.headerLine() > 0;
    this.usualDelimiter = format.usualDelimiter();
    this.delimiter = Delimiters.of(settings, UNKNOWN);
    this.cutter = new RecordCutter(window, delimiter, format);
    this.splitter = new Cells(settings);
  }

  /**
   * Takes out a first line {@code sep=;}, by which a file tells Excel its delimiter.
   *
   * @return the least offset of a row
   */
  long takeDelimiterHint() throws IOException {
    String text = has(0) ? TopRow.textOf(rows.getFirst()).replace("\"", "") : "";
    int at = "sep=".length();
    boolean isHint =
        text.length() > at
            && text.regionMatches(true, 0, "sep=", 0, at)
            && Delimiters.isAllowed(text.charAt(at))
            && text.chars().skip(at).allMatch(each -> each == text.charAt(at) || each == ' ');
    if (!isHint) {
      return 0;
    }
    delimiter = delimiter == UNKNOWN ? (byte) text.charAt(at) : delimiter;
    return rows.removeFirst().offset() + 1;
  }

  /** Reads on to the row with this index, unless the input or the search ends before it. */
  boolean has(int index) throws IOException {
    while (index >= rows.size() && !stopped) {
      Frame frame = cutter.next(null);
      // A quote that is still open would make rows of the lines in its cell.
      if (frame == null || (window.ranDry() && TopRow.textOf(frame).contains("\""))) {
        stopped = true;
        break;
      }
      if (isEmpty(frame)) {
        afterGap.set(rows.size());
      } else {
        rows.add(frame);
      }
      stopped =
          window.offset() > MAX_BYTES
              || frame.line() > MAX_LINES
              || (rows.size() == MAX_ROWS && !isHeaderLineSet);
      if (!isHeaderLineSet && window.mayWait() && endLikeTable()) {
        window.stopWaiting();
      }
    }
    return index < rows.size();
  }

  /** How many there are, once all are read. */
  int count() throws IOException {
    has(MAX_ROWS);
    return rows.size();
  }

  boolean followsGap(int index) {
    return afterGap.get(index);
  }

  /** The delimiter to take if no row shows another. */
  byte fallback() {
    return delimiter == UNKNOWN ? usualDelimiter : delimiter;
  }

  TopRow at(int index, byte delimiter) {
    return TopRow.of(rows.get(index), delimiter, splitter);
  }

  Stream<TopRow> between(int from, int to, byte delimiter) {
    return IntStream.range(from, to).mapToObj(index -> at(index, delimiter));
  }

  /** Splits a row where that gives the most cells, by a delimiter that suits the next row too. */
  TopRow asHeader(int index) throws IOException {
    TopRow best = at(index, fallback());
    int bestScore = 0;
    for (TopRow row : splits(index)) {
      int count = row.cells().size();
      boolean fits = count > 1 && (!has(index + 1) || row.fits(at(index + 1, row.delimiter())));
      int score = count == 1 ? 0 : count + (fits ? Cells.MAX_COUNT : 0);
      if (score > bestScore) {
        best = row;
        bestScore = score;
      }
    }
    return best;
  }

  /** The row as each delimiter that the input may have splits it. */
  private List<TopRow> splits(int index) {
    IntStream candidates =
        delimiter == UNKNOWN ? Delimiters.COMMON.chars() : IntStream.of(delimiter);
    return candidates.mapToObj(each -> at(index, (byte) each)).toList();
  }

  /** Whether the last two rows have the same columns, or the last three have only one. */
  private boolean endLikeTable() {
    int last = rows.size() - 1;
    for (TopRow above : last < 1 ? List.<TopRow>of() : splits(last - 1)) {
      TopRow row = at(last, above.delimiter());
      if (above.width() > 1 && above.fits(row) && !above.isNote() && !row.isNote()) {
        return true;
      }
    }
    return last >= 2
        && IntStream.rangeClosed(last - 2, last)
            .boxed()
            .flatMap(index -> splits(index).stream())
            .allMatch(row -> row.cells().size() == 1 && !row.isNote());
  }

  private boolean isEmpty(Frame frame) {
    for (byte found : frame.bytes().array()) {
      if (!Delimiters.matches(found, delimiter) && !Delimiters.isPadding(found, delimiter)) {
        return false;
      }
    }
    return true;
  }
}
