package dev.weir.csv;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Finds an input's header and delimiter. The header is the first row, unless a later one has two of
 * three signs: it is set apart, it is wider than all above it, and it has a word above numbers or
 * dates. If the rows that this would pass over may be records, the input is refused.
 */
final class HeaderSearch {
  private static final int IN_DOUBT = -1;

  private final CsvSettings settings;
  private final TopRows top;
  private final List<TopRow> rows;

  /**
   * @param firstRowOffset no record before it is a row
   * @param lineBelowTitles the header's line if the search passed over rows to reach it, or else 0
   */
  record Result(Header header, long firstRowOffset, long lineBelowTitles) {}

  HeaderSearch(Window window, CsvFormat format) throws IOException {
    this.settings = format.settings();
    this.top = new TopRows(window, format);
    this.rows = top.rows;
  }

  Result run() {
    if (!settings.expectsHeader()) {
      return withoutHeader();
    }
    int stated = (int) rows.stream().takeWhile(row -> !isStated(row)).count();
    boolean searches = stated == rows.size() && stated > 0 && settings.headerLine() == 0;
    int index = searches ? search() : stated;
    if (index == IN_DOUBT || index == rows.size()) {
      String reason = searches ? "more than one row may be the header" : "there is no header";
      return new Result(Header.unusable(reason), top.start, 0);
    }
    TopRow row = rows.get(index);
    boolean mayBeRecord =
        searches && settings.header() == null && tableOf(index, rows.size()).headMayBeRecord();
    Header.Problem problem = Header.problemOf(row, mayBeRecord, settings);
    TopRow next = rows.get(Math.min(index + 1, rows.size() - 1));
    List<String> names = settings.columns().isEmpty() ? row.namesAbove(next) : settings.columns();
    int maxCells = Math.max(row.maxCells(names.size()), next.maxCells(names.size()));
    Header header = new Header(row.delimiter(), names, maxCells, problem);
    boolean passedTitles = settings.headerLine() == 0 && index > 0;
    // Were a header with a problem dropped, an input of nothing else would hide it.
    return problem != null
        ? new Result(header, top.start, 0)
        : new Result(header, row.frame().offset() + 1, passedTitles ? row.frame().line() : 0);
  }

  private Result withoutHeader() {
    List<String> given = settings.columns();
    if (rows.isEmpty()) {
      return new Result(new Header(top.usual, given, given.size(), null), top.start, 0);
    }
    TopRow row = rows.getFirst();
    List<String> names = given.isEmpty() ? Collections.nCopies(row.cells().size(), "") : given;
    boolean repeatsNames = settings.header() == null && row.spells(names);
    Header header = new Header(row.delimiter(), names, row.maxCells(names.size()), null);
    return new Result(header, repeatsNames ? row.frame().offset() + 1 : top.start, 0);
  }

  /** Whether the row is at {@code header_line}, or else names all of {@code types}. */
  private boolean isStated(TopRow row) {
    Set<String> typed = settings.types().keySet();
    return settings.headerLine() > 0
        ? row.frame().line() >= settings.headerLine()
        : !typed.isEmpty() && settings.columns().isEmpty() && row.hasAll(typed);
  }

  private int search() {
    int header = 0;
    for (int i = 1; i < rows.size(); i++) {
      if (startsTable(i, rows.get(header))) {
        Table above = tableOf(header, i).withoutNotes();
        Table below = tableOf(i, endOfBlock(i));
        boolean isBelowTable = above.hasRecords(below.rows().isEmpty());
        // Below a table, words alone are a footer or bad rows.
        if (isBelowTable ? below.namesValues() : mayAlsoBeHeader(above, below, i)) {
          return IN_DOUBT;
        }
        header = isBelowTable ? header : i;
      }
    }
    return header;
  }

  /** Whether the row has two of the three signs, and most rows below it have its width. */
  private boolean startsTable(int index, TopRow header) {
    TopRow row = rows.get(index);
    List<TopRow> above = rows.subList(0, index);
    boolean hasGap =
        row.followsGap() && (index + 1 == rows.size() || !rows.get(index + 1).followsGap());
    boolean isApart = hasGap || above.stream().allMatch(each -> each.isTitleOf(row));
    boolean isWider = above.stream().allMatch(row::isWiderThan);
    if (row.width() < 2 || row.isNote() || !(isApart || isWider)) {
      return false;
    }
    Table table = tableOf(index, endOfBlock(index));
    boolean namesValues = table.namesValues() && !table.headMayBeRecord();
    int end = namesValues ? endOfBlock(index) : rows.size();
    return (namesValues || (isApart && isWider && !(header.fits(row) && table.headMayBeRecord())))
        && 2 * tableOf(index, end).rows().size() >= Math.max(end - index - 1, hasGap ? 0 : 1);
  }

  /** Whether the earlier head could also be the header, with the later one among its rows. */
  private boolean mayAlsoBeHeader(Table above, Table below, int later) {
    TopRow header = above.head();
    int count = above.rows().size();
    if (below.rows().isEmpty() || !(below.head().followsGap() || below.namesValues())) {
      // A title may be the header of a column whose values hold a delimiter.
      return count > 0
          || rows.subList(later, endOfBlock(later)).stream()
              .anyMatch(row -> header.fits(row) && row.cells().size() == header.width());
    }
    boolean isAsWide = !header.isNote() && header.width() >= below.head().width();
    return (count > 1 && header.width() > 1 && !below.namesValues())
        || (isAsWide
            && (count > 0 || header.fits(below.head()))
            && rows.subList(0, later).stream().allMatch(below::suits));
  }

  private Table tableOf(int header, int end) {
    return new Table(rows.get(header), rows.subList(header + 1, end));
  }

  /** The index of the next row that has an empty one above it, past the header's first record. */
  private int endOfBlock(int header) {
    int end = Math.min(header + 2, rows.size());
    while (end < rows.size() && !rows.get(end).followsGap()) {
      end++;
    }
    return end;
  }
}
