package dev.weir.csv;

import static java.util.function.Predicate.not;

import dev.weir.api.source.Encodings;
import dev.weir.api.source.Framing.Frame;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds an input's header and delimiter.
 *
 * <p>The header is the first row, unless a later one starts the table. Three signs show that: the
 * row is wider than all above it but notes, it is set apart from them, and it has a word above
 * numbers or dates. The first sign and one other make it the header. Where there are fewer, but too
 * many for a record, the input is refused.
 */
final class HeaderSearch {
  private static final String SET_HEADER_LINE =
      "Set header_line, or columns if there is no header.";

  private final CsvSettings settings;
  private final TopRows top;

  private enum Verdict {
    HEADER,
    IN_DOUBT,
    NO_HEADER
  }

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
    this.settings = format.settings();
    this.top = new TopRows(window, format);
  }

  Result run() throws IOException {
    long start = top.takeDelimiterHint();
    if (!settings.expectsHeader()) {
      return withoutHeader(start);
    }
    OptionalInt stated = statedHeader();
    OptionalInt found = stated.isPresent() ? stated : search();
    if (found.isEmpty() || !top.has(found.getAsInt())) {
      String reason =
          found.isEmpty() ? "more than one row may be the header" : "there is no header";
      return new Result(Header.unusable("header_line", reason, SET_HEADER_LINE), start);
    }
    int index = found.getAsInt();
    TopRow row = top.asHeader(index);
    Header.Problem problem = problemOf(row);
    if (problem == null
        && stated.isEmpty()
        && settings.header() == null
        && tableOf(row, index, top.count()).headMayBeRecord()) {
      problem =
          new Header.Problem(
              "columns",
              "the first row has numbers or dates like a record, so there may be no header",
              "If there is none, set columns, or header to false. Otherwise set header to true.");
    }
    TopRow next = top.has(index + 1) ? top.at(index + 1, row.delimiter()) : row;
    List<String> names = settings.columns().isEmpty() ? row.namesAbove(next) : settings.columns();
    int maxCells = Math.max(maxCells(names.size(), row), maxCells(names.size(), next));
    Header header = new Header(row.delimiter(), names, maxCells, problem);
    boolean passedTitles = settings.headerLine() == 0 && index > 0;
    // Were a header with a problem dropped, an input of nothing else would hide it.
    return problem != null
        ? new Result(header, start)
        : new Result(header, after(row.frame()), passedTitles ? row.frame().line() : 0);
  }

  /** Values are no guide to the delimiter, so with given names it is the usual one. */
  private Result withoutHeader(long start) throws IOException {
    List<String> given = settings.columns();
    if (!top.has(0)) {
      return new Result(new Header(top.fallback(), given, given.size(), null), start);
    }
    TopRow row = given.isEmpty() ? top.asHeader(0) : top.at(0, top.fallback());
    List<String> names = given.isEmpty() ? Collections.nCopies(row.cells().size(), "") : given;
    boolean repeatsNames = settings.header() == null && row.spells(names);
    Header header = new Header(row.delimiter(), names, maxCells(names.size(), row), null);
    return new Result(header, repeatsNames ? after(row.frame()) : start);
  }

  /** The row at {@code header_line}, or else the first that names all of {@code types}. */
  private OptionalInt statedHeader() throws IOException {
    int index = 0;
    if (settings.headerLine() > 0) {
      while (top.has(index)
          && top.at(index, top.fallback()).frame().line() < settings.headerLine()) {
        index++;
      }
      return OptionalInt.of(index);
    }
    Set<String> typed = settings.types().keySet();
    for (; !typed.isEmpty() && settings.columns().isEmpty() && top.has(index); index++) {
      if (top.asHeader(index).hasAll(typed)) {
        return OptionalInt.of(index);
      }
    }
    return OptionalInt.empty();
  }

  /** Empty if it is in doubt. */
  private OptionalInt search() throws IOException {
    int index = 0;
    TopRow header = top.has(0) ? top.asHeader(0) : null;
    boolean inDoubt = false;
    for (int i = 1; header != null && top.has(i); i++) {
      Verdict verdict = judge(i, header, index);
      inDoubt = verdict == Verdict.IN_DOUBT || (inDoubt && verdict != Verdict.HEADER);
      if (verdict == Verdict.HEADER) {
        index = i;
        header = top.asHeader(i);
      }
    }
    return inDoubt ? OptionalInt.empty() : OptionalInt.of(index);
  }

  /** Whether a row starts the table, in place of an earlier one that would else be the header. */
  private Verdict judge(int index, TopRow earlier, int earlierIndex) throws IOException {
    boolean followsGap = top.followsGap(index);
    if (!followsGap && earlier.isFull() && earlier.fits(top.at(index, earlier.delimiter()))) {
      return Verdict.NO_HEADER;
    }
    TopRow row = top.asHeader(index);
    TopRow previous = top.at(index - 1, row.delimiter());
    boolean isApart = followsGap || (previous.isNote() && previous.width() < row.width());
    boolean isWider = allAbove(index, row, each -> each.width() < row.width());
    if (row.width() < 2
        || !(followsGap || isWider || allAbove(index, row, each -> each.filled() < row.filled()))) {
      return Verdict.NO_HEADER;
    }
    Table table = tableOf(row, index, top.count());
    boolean namesValues = table.namesValues();
    boolean fitsMostRows =
        2 * table.rows().size() >= top.count() - index - 1 && (isApart || !table.rows().isEmpty());
    if (!fitsMostRows && !(followsGap && namesValues)) {
      return Verdict.NO_HEADER;
    }
    if (isTable(tableOf(earlier, earlierIndex, index), table)) {
      return followsGap && (isWider || (namesValues && !table.headMayBeRecord()))
          ? Verdict.IN_DOUBT
          : Verdict.NO_HEADER;
    }
    if (isWider && (isApart || namesValues)) {
      return Verdict.HEADER;
    }
    // A title may also be a header, of a column whose values hold a delimiter or as a comment.
    boolean mayBeBelowTitles = isWider && (previous.width() == 1 || previous.isNote());
    return (namesValues || mayBeBelowTitles) && !table.headMayBeRecord()
        ? Verdict.IN_DOUBT
        : Verdict.NO_HEADER;
  }

  private boolean allAbove(int index, TopRow row, Predicate<TopRow> test) {
    return top.between(0, index, row.delimiter()).filter(not(TopRow::isNote)).allMatch(test);
  }

  /** Whether the earlier rows look as much like a table as the later ones, and so are no title. */
  private static boolean isTable(Table earlier, Table later) {
    long records = earlier.rows().stream().filter(not(TopRow::isNote)).count();
    return !earlier.head().isNote()
        && records >= (later.rows().isEmpty() ? 1 : 2)
        && (earlier.namesValues() || !later.namesValues());
  }

  private Table tableOf(TopRow head, int index, int end) {
    return new Table(
        head, top.between(index + 1, end, head.delimiter()).filter(head::fits).toList());
  }

  private Header.@Nullable Problem problemOf(TopRow row) {
    String text = TopRow.textOf(row.frame());
    if (settings.columns().isEmpty()
        && (text.indexOf(0) >= 0 || !Encodings.isUtf8(row.frame().bytes()))) {
      return new Header.Problem(
          "encoding", "the header is not valid " + settings.encoding(), Encodings.REMEDY);
    }
    if (row.frame().defect() != null
        || row.frame().bytes().remaining() > settings.maxRecordSize()) {
      return new Header.Problem(
          "max_record_size", "the header is larger than max_record_size", "Raise max_record_size.");
    }
    if (row.cells().size() == Cells.MAX_COUNT) {
      return new Header.Problem(
          "delimiter",
          "the header has " + Cells.MAX_COUNT + " columns or more",
          "Check the delimiter and the line endings.");
    }
    return row.wellQuoted()
        ? null
        : new Header.Problem(
            "quoting", "the header is badly quoted", "Correct it, or set quoting to false.");
  }

  /** Lines may end in delimiters if the header or the first row does. */
  private static int maxCells(int width, TopRow row) {
    return row.width() <= width ? Math.max(width, row.cells().size()) : width;
  }

  private static long after(Frame frame) {
    return frame.offset() + 1;
  }
}
