package dev.weir.csv;

import static dev.weir.csv.Delimiters.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Framing.Frame;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The first rows of an input that are not empty. Once two have the same columns, only bytes that
 * have already arrived are looked at, so that the records of a growing file are not held back.
 */
final class TopRows {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_ROWS = 100;

  final List<TopRow> rows = new ArrayList<>();

  /** The least offset of a row. */
  long start;

  /** The delimiter to take if no row shows another. */
  byte usual;

  private final CsvSettings settings;
  private final Cells splitter;
  private byte stated;

  TopRows(Window window, CsvFormat format) throws IOException {
    settings = format.settings();
    splitter = new Cells(settings);
    stated = Delimiters.of(settings, UNKNOWN);
    usual = Delimiters.of(settings, format.usualDelimiter());
    RecordCutter cutter = new RecordCutter(window, stated, format);
    boolean followsGap = false;
    Frame frame;
    while (window.offset() <= MAX_BYTES && !areEnough() && (frame = cutter.next(null)) != null) {
      String text = TopRow.textOf(frame);
      byte hint = rows.isEmpty() && start == 0 ? Delimiters.hintedBy(text) : UNKNOWN;
      boolean isEmpty = Delimiters.areAllOf(text, stated);
      if (hint != UNKNOWN) {
        stated = Delimiters.of(settings, hint);
        usual = stated;
        start = frame.offset() + 1;
      } else if (!isEmpty) {
        boolean endsLikeTable = add(frame, followsGap);
        // A row that has not all arrived may lack cells, or end within quotes.
        if (window.ranDry() && (!endsLikeTable || text.contains("\""))) {
          rows.removeLast();
          break;
        } else if (endsLikeTable && settings.headerLine() == 0) {
          window.stopWaiting();
        }
      }
      followsGap = isEmpty;
    }
  }

  private boolean areEnough() {
    return settings.headerLine() > 0
        ? rows.size() > 1 && rows.get(rows.size() - 2).frame().line() >= settings.headerLine()
        : rows.size() == (settings.expectsHeader() ? MAX_ROWS : 1);
  }

  /** Returns whether the last two rows have the same columns, or three have only one. */
  private boolean add(Frame frame, boolean followsGap) {
    if (rows.isEmpty()) {
      rows.add(split(frame, frame, followsGap));
      return false;
    }
    TopRow last = rows.removeLast();
    TopRow above = split(last.frame(), frame, last.followsGap());
    rows.add(above);
    TopRow row = split(frame, frame, followsGap);
    rows.add(row);
    return above.fits(row) && !above.isNote() && !row.isNote() && rows.size() + above.width() > 3;
  }

  /** By the delimiter that suits the row above, or else the next, or else gives the most cells. */
  private TopRow split(Frame frame, Frame next, boolean followsGap) {
    TopRow above = rows.reversed().stream().filter(row -> !row.isNote()).findFirst().orElse(null);
    TopRow best = TopRow.of(frame, above == null ? usual : above.delimiter(), followsGap, splitter);
    // Values are no guide to the delimiter, so with given names it is the usual one.
    boolean isKnown =
        stated != UNKNOWN || !(settings.expectsHeader() || settings.columns().isEmpty());
    int cells = best.cells().size();
    if (isKnown || (above != null && cells > 1 && cells == above.cells().size())) {
      return best;
    }
    best = TopRow.of(frame, usual, followsGap, splitter);
    int bestScore = 1;
    for (byte delimiter : Delimiters.COMMON.getBytes(UTF_8)) {
      TopRow row = TopRow.of(frame, delimiter, followsGap, splitter);
      int count = row.cells().size();
      boolean fits = count > 1 && row.fits(TopRow.of(next, delimiter, false, splitter));
      int score = count + (fits ? Cells.MAX_COUNT : 0);
      best = score > bestScore ? row : best;
      bestScore = Math.max(score, bestScore);
    }
    return best;
  }
}
