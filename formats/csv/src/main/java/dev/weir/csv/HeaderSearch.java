package dev.weir.csv;

import dev.weir.toolkit.framing.InputWindow;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** Finds an input's header and delimiter, from the settings and a sample of its first rows. */
final class HeaderSearch {
  /**
   * @param firstRowOffset records before this offset are titles or the header
   * @param lineBelowTitles the header's line if titles were skipped without header_line, or else 0
   */
  record Result(CsvHeader header, long firstRowOffset, long lineBelowTitles) {}

  private final CsvSettings settings;
  private final RowSampler sample;
  private final List<SampleRow> rows;

  private HeaderSearch(RowSampler sample, CsvSettings settings) {
    this.settings = settings;
    this.sample = sample;
    this.rows = sample.rows();
  }

  /** Consumes the window's first rows. */
  static Result find(InputWindow window, CsvFormat format) throws IOException {
    HeaderSearch search = new HeaderSearch(new RowSampler(window, format), format.settings());
    return format.settings().expectsHeader() ? search.withHeader() : search.withoutHeader();
  }

  private Result withHeader() {
    for (int i = 0; i < rows.size(); i++) {
      if (isChosenBySettings(rows.get(i))) {
        return headerAt(i, false);
      }
    }
    if (rows.isEmpty() || settings.headerLine() > 0) {
      return unusable("there is no header");
    }
    OptionalInt guess = new HeaderHeuristic(rows).guess();
    if (guess.isEmpty()) {
      return unusable("more than one row may be the header");
    }
    int index = guess.getAsInt();
    CandidateTable table =
        new CandidateTable(rows.get(index), rows.subList(index + 1, rows.size()));
    return headerAt(index, settings.header() == null && table.headerMayBeRecord());
  }

  /** Whether the row is at {@code header_line}, or else names all columns of {@code types}. */
  private boolean isChosenBySettings(SampleRow row) {
    Set<String> typed = settings.types().keySet();
    return settings.headerLine() > 0
        ? row.frame().line() >= settings.headerLine()
        : !typed.isEmpty() && settings.columns().isEmpty() && row.containsNames(typed);
  }

  private Result headerAt(int index, boolean mayBeRecord) {
    SampleRow row = rows.get(index);
    SampleRow next = rows.get(Math.min(index + 1, rows.size() - 1));
    List<String> names = settings.columns().isEmpty() ? row.namesAbove(next) : settings.columns();
    int maxCells = Math.max(row.maxCells(names.size()), next.maxCells(names.size()));
    CsvHeader.Problem problem = CsvHeader.problemOf(row, mayBeRecord, settings);
    CsvHeader header = new CsvHeader(row.delimiter(), names, maxCells, problem);
    if (problem != null) {
      return skippingNothing(header);
    }
    boolean skipsTitles = settings.headerLine() == 0 && index > 0;
    return new Result(header, row.frame().offset() + 1, skipsTitles ? row.frame().line() : 0);
  }

  private Result withoutHeader() {
    List<String> given = settings.columns();
    if (rows.isEmpty()) {
      return skippingNothing(new CsvHeader(sample.defaultDelimiter(), given, given.size(), null));
    }
    SampleRow row = rows.getFirst();
    List<String> names = given.isEmpty() ? Collections.nCopies(row.cells().size(), "") : given;
    CsvHeader header = new CsvHeader(row.delimiter(), names, row.maxCells(names.size()), null);
    return settings.header() == null && row.equalsNames(names)
        ? new Result(header, row.frame().offset() + 1, 0)
        : skippingNothing(header);
  }

  private Result unusable(String reason) {
    return skippingNothing(CsvHeader.unusable(reason));
  }

  /** A header's problem is thrown with the first frame, so a faulty header stays among the rows. */
  private Result skippingNothing(CsvHeader header) {
    return new Result(header, sample.firstOffset(), 0);
  }
}
