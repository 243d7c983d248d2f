package dev.weir.csv;

import java.util.List;
import java.util.OptionalInt;

/**
 * Guesses which sampled row is the header, when no setting says so. It is the first row, unless a
 * later row shows two of three signs:
 *
 * <ul>
 *   <li>it is set apart from the rows above it;
 *   <li>it is wider than all of them;
 *   <li>it has a word above a column of numbers or dates.
 * </ul>
 *
 * <p>The rows above the header are lost, so there is no guess if they may be records.
 */
record HeaderHeuristic(List<SampleRow> rows) {

  /** The header's index, or empty if more than one row may be the header. */
  OptionalInt guess() {
    int header = 0;
    for (int candidate = 1; candidate < rows.size(); candidate++) {
      if (!hasTwoSigns(candidate, rows.get(header))) {
        continue;
      }
      CandidateTable upper = table(header, candidate).withoutNotes();
      CandidateTable lower = block(candidate);
      if (upper.hasRecords(lower.rows().isEmpty())) {
        // Rows of only words below a table are a footer or bad rows. A row of words above values
        // starts a second table.
        if (lower.hasWordAboveValues()) {
          return OptionalInt.empty();
        }
      } else if (mayAlsoBeHeader(upper, lower, candidate)) {
        return OptionalInt.empty();
      } else {
        header = candidate;
      }
    }
    return OptionalInt.of(header);
  }

  private boolean hasTwoSigns(int index, SampleRow currentHeader) {
    SampleRow row = rows.get(index);
    List<SampleRow> above = rows.subList(0, index);
    boolean isApart = startsBlock(index) || above.stream().allMatch(each -> each.isTitleOf(row));
    boolean isWider = above.stream().allMatch(row::isWiderThan);
    if (row.width() < 2 || row.isNote() || !(isApart || isWider)) {
      return false;
    }
    CandidateTable block = block(index);
    if (block.hasWordAboveValues() && !block.headerMayBeRecord()) {
      return fitsMostRows(index, endOfBlock(index));
    }
    boolean isRecordOfCurrentHeader = currentHeader.fits(row) && block.headerMayBeRecord();
    return isApart && isWider && !isRecordOfCurrentHeader && fitsMostRows(index, rows.size());
  }

  /**
   * Whether there is an empty row above this row and none below it. A double-spaced file has both.
   */
  private boolean startsBlock(int index) {
    return rows.get(index).followsEmptyRow()
        && (index + 1 == rows.size() || !rows.get(index + 1).followsEmptyRow());
  }

  /** Whether at least half of the rows below fit this row. A last row must start a block. */
  private boolean fitsMostRows(int index, int end) {
    int rowsBelow = end - index - 1;
    return rowsBelow == 0 ? startsBlock(index) : 2 * table(index, end).rows().size() >= rowsBelow;
  }

  /** Whether the upper table's header could be the real one, with the candidate as its record. */
  private boolean mayAlsoBeHeader(CandidateTable upper, CandidateTable lower, int candidate) {
    SampleRow header = upper.header();
    int records = upper.rows().size();
    boolean isLowerDistinct =
        !lower.rows().isEmpty() && (lower.header().followsEmptyRow() || lower.hasWordAboveValues());
    if (!isLowerDistinct) {
      // What looks like a title may be the header of one column whose values contain a delimiter.
      return records > 0
          || rows.subList(candidate, endOfBlock(candidate)).stream()
              .anyMatch(row -> header.fits(row) && row.cells().size() == header.width());
    }
    boolean areBothAllWords = records > 1 && header.width() > 1 && !lower.hasWordAboveValues();
    boolean mayBeOneTable =
        !header.isNote()
            && header.width() >= lower.header().width()
            && (records > 0 || header.fits(lower.header()))
            && rows.subList(0, candidate).stream().allMatch(lower::matchesColumnKinds);
    return areBothAllWords || mayBeOneTable;
  }

  private CandidateTable table(int header, int end) {
    return new CandidateTable(rows.get(header), rows.subList(header + 1, end));
  }

  private CandidateTable block(int header) {
    return table(header, endOfBlock(header));
  }

  /** A block ends at an empty row, unless that stands right below the block's header. */
  private int endOfBlock(int header) {
    int end = Math.min(header + 2, rows.size());
    while (end < rows.size() && !rows.get(end).followsEmptyRow()) {
      end++;
    }
    return end;
  }
}
