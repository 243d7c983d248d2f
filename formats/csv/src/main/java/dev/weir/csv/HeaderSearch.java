package dev.weir.csv;

import static dev.weir.csv.Delimiters.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Encodings;
import dev.weir.api.source.Framing.Frame;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds an input's header and delimiter. It reads no further than it must, which for most inputs is
 * one row below the header, and its result does not depend on how the bytes arrive.
 */
final class HeaderSearch {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_LINES = 10_000;
  private static final int MAX_TITLE_ROWS = 20;

  /** The most lines that are a title with no empty row below. More are a column of values. */
  private static final int MAX_ADJOINING_TITLES = 2;

  /** Fewer names below a phrase may be a value that holds a delimiter, as Smith,John does. */
  private static final int MIN_NAMES_BELOW_PHRASE = 3;

  private static final int IN_DOUBT = -1;

  private static final String SET_HEADER_LINE =
      "Set header_line, or columns if there is no header.";

  private final Window window;
  private final CsvSettings settings;
  private final byte usualDelimiter;
  private final RecordCutter cutter;
  private final Cells splitter;

  /** The rows that are not empty, as far as they have been read. */
  private final List<Frame> rows = new ArrayList<>();

  /** The indexes of those that have an empty row above them. */
  private final BitSet afterGap = new BitSet();

  private byte delimiter;
  private boolean stopped;

  /**
   * @param firstRowOffset no record before it is a row
   * @param lineBelowTitles the header's line if the search passed over rows to reach it, or else 0
   */
  record Result(Header header, long firstRowOffset, long lineBelowTitles) {
    Result(Header header, long firstRowOffset) {
      this(header, firstRowOffset, 0);
    }
  }

  HeaderSearch(Window window, CsvFormat format) {
    this.window = window;
    this.settings = format.settings();
    this.usualDelimiter = format.usualDelimiter();
    this.delimiter = Delimiters.of(settings, UNKNOWN);
    this.cutter = new RecordCutter(window, delimiter, settings);
    this.splitter = new Cells(settings);
  }

  Result run() throws IOException {
    int first = has(0) && takeDelimiterHint(rows.getFirst()) ? 1 : 0;
    long start = first == 0 ? 0 : after(rows.getFirst());
    if (!settings.expectsHeader()) {
      return withoutHeader(first, start);
    }
    int index = settings.headerLine() > 0 ? indexOfLine(settings.headerLine()) : locate(first);
    if (index == IN_DOUBT) {
      String reason = "the first row may be a title, or the header of a single column";
      return new Result(Header.unusable("header_line", reason, SET_HEADER_LINE), start);
    }
    if (!has(index)) {
      return new Result(
          Header.unusable("header_line", "there is no header", SET_HEADER_LINE), start);
    }
    Header header = headerAt(index);
    if (header.problem() != null) {
      // Were the header dropped, an input of nothing else would hide its problem.
      return new Result(header, start);
    }
    Frame frame = rows.get(index);
    boolean passedTitles = settings.headerLine() == 0 && index > first;
    return new Result(header, after(frame), passedTitles ? frame.line() : 0);
  }

  /** Takes the line {@code sep=;}, by which a file tells Excel its delimiter. */
  private boolean takeDelimiterHint(Frame frame) {
    String text = TopRow.textOf(frame).replace("\"", "");
    int at = "sep=".length();
    boolean isHint =
        text.length() > at
            && text.regionMatches(true, 0, "sep=", 0, at)
            && Delimiters.isAllowed(text.charAt(at))
            && text.chars().skip(at).allMatch(each -> each == text.charAt(at) || each == ' ');
    if (isHint && delimiter == UNKNOWN) {
      delimiter = (byte) text.charAt(at);
    }
    return isHint;
  }

  /** Values are no guide to the delimiter, so with given names it is the usual one. */
  private Result withoutHeader(int first, long start) throws IOException {
    List<String> given = settings.columns();
    if (!has(first)) {
      return new Result(new Header(fallback(), given, given.size(), null), start);
    }
    TopRow row =
        given.isEmpty() ? asHeader(first) : TopRow.of(rows.get(first), fallback(), splitter);
    List<String> names = given.isEmpty() ? Collections.nCopies(row.cells().size(), "") : given;
    boolean repeatsNames = settings.header() == null && row.spells(names);
    Header header = new Header(row.delimiter(), names, maxCells(names.size(), row), null);
    return new Result(header, repeatsNames ? after(row.frame()) : start);
  }

  private int indexOfLine(int line) throws IOException {
    int index = 0;
    while (has(index) && rows.get(index).line() < line) {
      index++;
    }
    return index;
  }

  /**
   * The first row that names all typed columns, or else the first that is not a title, or {@link
   * #IN_DOUBT}.
   */
  private int locate(int first) throws IOException {
    Set<String> typed = settings.types().keySet();
    if (!typed.isEmpty() && settings.columns().isEmpty()) {
      for (int i = first; i <= first + MAX_TITLE_ROWS && has(i); i++) {
        TopRow row = asHeader(i);
        if (row.hasAll(typed) && !row.hasValues()) {
          return i;
        }
      }
    }
    if (!has(first) || (headsTable(first) && !afterGap.get(first + 1))) {
      return first;
    }
    for (int i = first + 1; i <= first + MAX_TITLE_ROWS && has(i); i++) {
      if (headsTable(i) && mayBeTitles(first, i)) {
        return areSurelyTitles(first, i) ? i : IN_DOUBT;
      }
    }
    return first;
  }

  private boolean headsTable(int index) throws IOException {
    TopRow row = asHeader(index);
    return row.names().size() > 1 && !row.hasValues() && fitsNextRow(row, index);
  }

  /** Whether the rows above a header are narrower than it, and set apart or of one cell. */
  private boolean mayBeTitles(int first, int header) throws IOException {
    TopRow names = asHeader(header);
    // "Smith, John" right below "name" is a value, and not two names below a title.
    boolean isProse = TopRow.textOf(names.frame()).contains(", ");
    int gap = afterGap.previousSetBit(header);
    int adjoining = 0;
    for (int i = first; i < header; i++) {
      TopRow row = TopRow.of(rows.get(i), names.delimiter(), splitter);
      int width = row.names().size();
      boolean isTitle =
          (i < gap || row.isComment())
              ? width < names.names().size()
              : width == 1 && !isProse && has(header + 1) && ++adjoining <= MAX_ADJOINING_TITLES;
      if (!isTitle) {
        return false;
      }
    }
    return true;
  }

  /**
   * Lines of one cell right above a wider row may also be a column's name and first values, so it
   * takes more to pass over them: numbers below the names, the delimiters that a spreadsheet puts
   * after a title, or a phrase above several names.
   */
  private boolean areSurelyTitles(int first, int header) throws IOException {
    TopRow names = asHeader(header);
    if (has(header + 1)
        && names.namesNumberIn(TopRow.of(rows.get(header + 1), names.delimiter(), splitter))) {
      return true;
    }
    boolean hasSeveralNames =
        names.names().size() >= MIN_NAMES_BELOW_PHRASE
            && !TopRow.textOf(names.frame()).contains("@");
    for (int i = Math.max(first, afterGap.previousSetBit(header)); i < header; i++) {
      TopRow row = TopRow.of(rows.get(i), names.delimiter(), splitter);
      boolean isPadded = row.cells().size() >= names.names().size();
      boolean isPhrase = row.cells().getFirst().contains(" ");
      if (!(row.isComment() || isPadded || (isPhrase && hasSeveralNames))) {
        return false;
      }
    }
    return true;
  }

  private Header headerAt(int index) throws IOException {
    TopRow row = asHeader(index);
    TopRow next = has(index + 1) ? TopRow.of(rows.get(index + 1), row.delimiter(), splitter) : row;
    List<String> names = settings.columns().isEmpty() ? row.namesAbove(next) : settings.columns();
    int maxCells = Math.max(maxCells(names.size(), row), maxCells(names.size(), next));
    return new Header(row.delimiter(), names, maxCells, problemOf(row));
  }

  private Header.@Nullable Problem problemOf(TopRow row) {
    String text = TopRow.textOf(row.frame());
    if (settings.columns().isEmpty()
        && (text.indexOf(0) >= 0 || !Encodings.isUtf8(row.frame().bytes()))) {
      return new Header.Problem(
          "encoding", "the header is not valid " + settings.encoding(), Encodings.REMEDY);
    }
    if (row.frame().defect() != null) {
      return new Header.Problem(
          "max_record_size", "the header is larger than max_record_size", "Raise max_record_size.");
    }
    if (row.cells().size() == Cells.MAX_COUNT) {
      return new Header.Problem(
          "delimiter",
          "the header has " + Cells.MAX_COUNT + " columns or more",
          "Check the delimiter and the line endings.");
    }
    if (!row.wellQuoted()) {
      return new Header.Problem(
          "quoting", "the header is badly quoted", "Correct it, or set quoting to false.");
    }
    if (settings.headerLine() == 0 && settings.header() == null && row.hasOnlyValues()) {
      return new Header.Problem(
          "columns", "the first row holds values, and not names", SET_HEADER_LINE);
    }
    return null;
  }

  /** Lines may end in delimiters if the header or the first row does. */
  private static int maxCells(int width, TopRow row) {
    return row.names().size() <= width ? Math.max(width, row.cells().size()) : width;
  }

  /** Splits a row where that gives the most cells, by a delimiter that suits the next row too. */
  private TopRow asHeader(int index) throws IOException {
    TopRow best = TopRow.of(rows.get(index), fallback(), splitter);
    if (delimiter != UNKNOWN) {
      return best;
    }
    int bestScore = 0;
    for (byte candidate : Delimiters.COMMON.getBytes(UTF_8)) {
      TopRow row = TopRow.of(rows.get(index), candidate, splitter);
      int count = row.cells().size();
      int score = count == 1 ? 0 : count + (fitsNextRow(row, index) ? Cells.MAX_COUNT : 0);
      if (score > bestScore) {
        best = row;
        bestScore = score;
      }
    }
    return best;
  }

  private boolean fitsNextRow(TopRow row, int index) throws IOException {
    return !has(index + 1) || row.fits(TopRow.of(rows.get(index + 1), row.delimiter(), splitter));
  }

  private byte fallback() {
    return delimiter == UNKNOWN ? usualDelimiter : delimiter;
  }

  /** Reads on to the row with this index, unless the input or the search ends before it. */
  private boolean has(int index) throws IOException {
    while (index >= rows.size() && !stopped) {
      Frame frame = cutter.next(null);
      stopped = frame == null || window.offset() > MAX_BYTES || frame.line() > MAX_LINES;
      if (frame != null && isEmpty(frame)) {
        afterGap.set(rows.size());
      } else if (frame != null) {
        rows.add(frame);
      }
    }
    return index < rows.size();
  }

  private boolean isEmpty(Frame frame) {
    for (byte found : frame.bytes().array()) {
      if (!Delimiters.matches(found, delimiter) && !Delimiters.isPadding(found, delimiter)) {
        return false;
      }
    }
    return true;
  }

  private static long after(Frame frame) {
    return frame.offset() + 1;
  }
}
