package dev.weir.csv;

import static java.util.Collections.frequency;
import static java.util.Comparator.comparingInt;

import dev.weir.api.format.Spellings;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A row that may be a header, and the rows below it that have its width. */
record Table(TopRow head, List<TopRow> rows) {
  private static final int MAX_PREAMBLE_ROWS = 10;
  private static final Pattern DIGITS = Pattern.compile("\\d\\d");
  private static final Pattern YEARS = Pattern.compile("(1[7-9]|2[01])\\d\\d");
  private static final Pattern UNITS = Pattern.compile("[\\p{Sc}%]| [A-Z]{3}$");

  /** A code is a date, a time, a UUID, or other digits without letters, such as 2026-03. */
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

  Table {
    rows = rows.stream().filter(head::fits).toList();
  }

  Table withoutNotes() {
    return new Table(head, rows.stream().filter(row -> !row.isNote()).toList());
  }

  /** Whether a word stands above a column of numbers or dates. */
  boolean namesValues() {
    return columns().anyMatch(i -> kind(head, i) == Kind.WORD && kindOfColumn(i).isValue());
  }

  /** Whether the row has numbers only where these rows have numbers, and dates likewise. */
  boolean suits(TopRow row) {
    return columns().allMatch(i -> !kind(row, i).isValue() || kind(row, i).isLike(kindOfColumn(i)));
  }

  /** Whether the rows are too many or too much alike to be the labels and values of a preamble. */
  boolean hasRecords(boolean mayBeAllWords) {
    boolean hasPlainNames = head.cells().stream().noneMatch(DIGITS.asPredicate());
    return rows.size() > MAX_PREAMBLE_ROWS
        || (rows.size() > 1
            && hasPlainNames
            && (mayBeAllWords || namesValues())
            && rows.stream().allMatch(this::suits));
  }

  /** Whether the head has a number or a date, and does not differ from its rows in two columns. */
  boolean headMayBeRecord() {
    if (columns().noneMatch(i -> kind(head, i).isValue())) {
      return false;
    }
    int unlike = 0;
    for (int i = 0; i < head.width(); i++) {
      Kind top = kind(head, i);
      Kind below = kindOfColumn(i);
      if (top.isValue() && (top == below || (top == Kind.NUMBER && below == Kind.YEAR))) {
        return true;
      }
      unlike += top == below || top == Kind.EMPTY || below == Kind.EMPTY ? 0 : 1;
    }
    return unlike < 2;
  }

  private IntStream columns() {
    return IntStream.range(0, head.width());
  }

  private static Kind kind(TopRow row, int column) {
    return column < row.cells().size() ? Kind.of(row.cells().get(column)) : Kind.EMPTY;
  }

  /** The most frequent among its cells that are not empty, or the first of those that tie. */
  private Kind kindOfColumn(int column) {
    List<Kind> kinds =
        rows.stream().map(row -> kind(row, column)).filter(kind -> kind != Kind.EMPTY).toList();
    return Stream.of(Kind.values()).max(comparingInt(kind -> frequency(kinds, kind))).orElseThrow();
  }
}
