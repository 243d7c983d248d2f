package dev.weir.csv;

import static dev.weir.csv.Delimiters.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.InputWindow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the first non-empty rows of an input, and picks a delimiter for each. Once the rows look
 * like a table, it uses only bytes that have already arrived, so that it does not delay the records
 * of a growing file.
 */
final class RowSampler {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_ROWS = 100;

  private final CsvFormat format;
  private final CsvSettings settings;
  private final CsvCursor cursor;
  private final List<SampleRow> rows = new ArrayList<>();
  private long firstOffset;

  /** From the settings or a {@code sep=} line, or else UNKNOWN. */
  private byte statedDelimiter;

  RowSampler(InputWindow window, CsvFormat format) throws IOException {
    this.format = format;
    this.settings = format.settings();
    this.cursor = new CsvCursor(settings);
    this.statedDelimiter = Delimiters.of(settings, UNKNOWN);
    read(window);
  }

  List<SampleRow> rows() {
    return rows;
  }

  /** 0, or an offset past the start of the {@code sep=} line. */
  long firstOffset() {
    return firstOffset;
  }

  byte defaultDelimiter() {
    return statedDelimiter == UNKNOWN ? format.defaultDelimiter() : statedDelimiter;
  }

  private void read(InputWindow window) throws IOException {
    RecordSplitter records = new RecordSplitter(window, statedDelimiter, format);
    boolean followsEmptyRow = false;
    Frame frame;
    while (window.offset() <= MAX_BYTES && !hasEnough() && (frame = records.next(null)) != null) {
      String text = SampleRow.textOf(frame);
      byte hint = rows.isEmpty() && firstOffset == 0 ? Delimiters.ofSepLine(text) : UNKNOWN;
      boolean isEmpty = Delimiters.isEmptyRow(text, statedDelimiter);
      if (hint != UNKNOWN) {
        statedDelimiter = Delimiters.of(settings, hint);
        firstOffset = frame.offset() + 1;
      } else if (!isEmpty) {
        add(frame, followsEmptyRow);
        // A row that has not fully arrived may lack cells, or end inside quotes.
        if (window.isStarved() && (!endsLikeTable() || text.contains("\""))) {
          rows.removeLast();
          return;
        }
        if (settings.headerLine() == 0 && endsLikeTable()) {
          window.pause();
        }
      }
      followsEmptyRow = isEmpty;
    }
  }

  private boolean hasEnough() {
    return settings.headerLine() > 0
        ? rows.size() > 1 && rows.get(rows.size() - 2).frame().line() >= settings.headerLine()
        : rows.size() == (settings.expectsHeader() ? MAX_ROWS : 1);
  }

  /** Also splits the previous row again, since the new row may reveal its delimiter. */
  private void add(Frame frame, boolean followsEmptyRow) {
    if (!rows.isEmpty()) {
      SampleRow previous = rows.removeLast();
      rows.add(split(previous.frame(), frame, previous.followsEmptyRow()));
    }
    rows.add(split(frame, frame, followsEmptyRow));
  }

  /** Whether the last two rows have the same columns. With one column, it takes three rows. */
  private boolean endsLikeTable() {
    if (rows.size() < 2) {
      return false;
    }
    SampleRow above = rows.get(rows.size() - 2);
    SampleRow last = rows.getLast();
    return above.fits(last) && !above.isNote() && !last.isNote() && rows.size() + above.width() > 3;
  }

  /** Keeps the delimiter of the row above if that gives the same number of cells. */
  private SampleRow split(Frame frame, Frame next, boolean followsEmptyRow) {
    // Values are a poor guide to the delimiter, so it is not detected if the names are given.
    if (statedDelimiter != UNKNOWN
        || (!settings.expectsHeader() && !settings.columns().isEmpty())) {
      return SampleRow.of(frame, defaultDelimiter(), followsEmptyRow, cursor);
    }
    SampleRow above =
        rows.reversed().stream().filter(row -> !row.isNote()).findFirst().orElse(null);
    if (above != null && above.cells().size() > 1) {
      SampleRow row = SampleRow.of(frame, above.delimiter(), followsEmptyRow, cursor);
      if (row.cells().size() == above.cells().size()) {
        return row;
      }
    }
    return SampleRow.of(frame, detectDelimiter(frame, next), followsEmptyRow, cursor);
  }

  /** Prefers a delimiter that splits both rows alike, and then the one with the most cells. */
  private byte detectDelimiter(Frame frame, Frame next) {
    byte best = defaultDelimiter();
    int bestScore = 1;
    for (byte delimiter : Delimiters.COMMON.getBytes(UTF_8)) {
      SampleRow row = SampleRow.of(frame, delimiter, false, cursor);
      int cells = row.cells().size();
      boolean fitsNext = cells > 1 && row.fits(SampleRow.of(next, delimiter, false, cursor));
      int score = cells + (fitsNext ? CsvCursor.MAX_CELLS : 0);
      if (score > bestScore) {
        best = delimiter;
        bestScore = score;
      }
    }
    return best;
  }
}
