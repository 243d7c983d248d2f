package dev.weir.csv;

import dev.weir.api.format.Spellings;
import java.util.regex.Pattern;

/** What a cell looks like, which tells a column's name from its values. */
enum CellKind {
  EMPTY,
  WORD,
  /** A number that may well name a column. */
  YEAR,
  NUMBER,
  /** A date, a time, a UUID, or other digits without letters, such as {@code 2026-03}. */
  CODE;

  private static final Pattern YEARS = Pattern.compile("(1[7-9]|2[01])\\d\\d");
  private static final Pattern UNITS = Pattern.compile("[\\p{Sc}%]| [A-Z]{3}$");

  static CellKind of(String cell) {
    if (cell.chars().noneMatch(Character::isDigit)) {
      return cell.isEmpty() ? EMPTY : WORD;
    }
    if (YEARS.matcher(cell).matches()) {
      return YEAR;
    }
    if (Spellings.looksLikeNumber(UNITS.matcher(cell).replaceAll(""))) {
      return NUMBER;
    }
    boolean isCode =
        cell.codePoints().noneMatch(Character::isLetter)
            || Spellings.looksLikeTime(cell)
            || Spellings.isUuid(cell);
    return isCode ? CODE : WORD;
  }

  boolean isValue() {
    return this != EMPTY && this != WORD;
  }
}
