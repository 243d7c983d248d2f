package dev.weir.csv;

import static java.util.Collections.frequency;
import static java.util.Comparator.comparingInt;

import dev.weir.api.format.Spellings;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A row that may be a header, and the rows below it that have its width. */
record CandidateTable(SampleRow header, List<SampleRow> rows) {
  private static final int MAX_TITLE_ROWS = 10;
  private static final Pattern DIGITS = Pattern.compile("\\d\\d");
  private static final Pattern YEARS = Pattern.compile("(1[7-9]|2[01])\\d\\d");
  private static final Pattern UNITS = Pattern.compile("[\\p{Sc}%]| [A-Z]{3}$");

  /**
   * What a cell looks like. A CODE is a date, a time, a UUID, or other digits without letters, such
   * as 2026-03.
   */
  private enum Kind {
    EMPTY,
    WORD,
    CODE,
    NUMBER,
    YEAR;

    static Kind of(String cell) {
      if (cell.chars().noneMatch(Character::isDigit)) {
        return cell.isEmpty() ? EMPTY : WORD;
      }
      if (Spellings.looksLikeNumber(UNITS.matcher(cell).replaceAll(""))) {
        return YEARS.matcher(cell).matches() ? YEAR : NUMBER;
      }
      boolean hasLetters = cell.codePoints().anyMatch(Character::isLetter);
      return !hasLetters || Spellings.looksLikeTime(cell) || Spellings.isUuid(cell) ? CODE : WORD;
    }

    boolean isValue() {
      return this != EMPTY && this != WORD;
    }

    boolean isLike(Kind other) {
      return other.isValue() && (this == CODE) == (other == CODE);
    }
  }

  CandidateTable {
    rows = rows.stream().filter(header::fits).toList();
  }

  CandidateTable withoutNotes() {
    return new CandidateTable(header, rows.stream().filter(row -> !row.isNote()).toList());
  }

  /** Whether a word stands above a column of numbers or dates. */
  boolean hasWordAboveValues() {
    return columns().anyMatch(i -> kind(header, i) == Kind.WORD && kindOfColumn(i).isValue());
  }

  /** Whether the row's numbers are all in columns of numbers, and its codes in columns of codes. */
  boolean matchesColumnKinds(SampleRow row) {
    return columns().allMatch(i -> !kind(row, i).isValue() || kind(row, i).isLike(kindOfColumn(i)));
  }

  /** Whether the rows are too many or too uniform to be the labels and values of a title block. */
  boolean hasRecords(boolean mayBeAllWords) {
    boolean hasPlainNames = header.cells().stream().noneMatch(DIGITS.asPredicate());
    return rows.size() > MAX_TITLE_ROWS
        || (rows.size() > 1
            && hasPlainNames
            && (mayBeAllWords || hasWordAboveValues())
            && rows.stream().allMatch(this::matchesColumnKinds));
  }

  /**
   * Whether the header contains a number or a date, and either that is of the same kind as the
   * column below it, or fewer than two columns differ in kind from the header.
   */
  boolean headerMayBeRecord() {
    if (columns().noneMatch(i -> kind(header, i).isValue())) {
      return false;
    }
    int unlike = 0;
    for (int i = 0; i < header.width(); i++) {
      Kind top = kind(header, i);
      Kind below = kindOfColumn(i);
      if (top.isValue() && (top == below || (top == Kind.NUMBER && below == Kind.YEAR))) {
        return true;
      }
      unlike += top == below || top == Kind.EMPTY || below == Kind.EMPTY ? 0 : 1;
    }
    return unlike < 2;
  }

  private IntStream columns() {
    return IntStream.range(0, header.width());
  }

  private static Kind kind(SampleRow row, int column) {
    return column < row.cells().size() ? Kind.of(row.cells().get(column)) : Kind.EMPTY;
  }

  /** The most frequent kind of the column's non-empty cells. In a tie, the one declared first. */
  private Kind kindOfColumn(int column) {
    List<Kind> kinds =
        rows.stream().map(row -> kind(row, column)).filter(kind -> kind != Kind.EMPTY).toList();
    return Stream.of(Kind.values()).max(comparingInt(kind -> frequency(kinds, kind))).orElseThrow();
  }
}
