package dev.weir.csv;

import dev.weir.api.format.DecimalSeparator;
import dev.weir.api.format.Spellings;
import java.math.BigDecimal;

/**
 * Reads the numbers of one input. Digits with at most a sign and a decimal separator are read from
 * the bytes, and all else by {@link Spellings}. It belongs to one reader.
 */
final class NumberParser {
  private static final int MAX_LONG_DIGITS = 18;
  private static final int GROUP_DIGITS = 3;

  /** Up to this, the digits are an exact double, so the quotient is correctly rounded. */
  private static final long MAX_EXACT_DOUBLE = 1L << 53;

  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18
  };

  private final DecimalSeparator separator;
  private final Spellings spellings;

  private long digits;
  private int scale;
  private boolean negative;

  NumberParser(DecimalSeparator separator, Spellings spellings) {
    this.separator = separator;
    this.spellings = spellings;
  }

  long toLong(CsvCursor cells, int cell) {
    if (scan(cells, cell) && scale == 0) {
      return negative ? -digits : digits;
    }
    String text = cells.text(cell);
    try {
      return spellings.toWhole(text).longValueExact();
    } catch (ArithmeticException _) {
      throw CsvFailures.invalid(
          text,
          "the number is not whole, or is outside the range of int64",
          "Correct the value, or make the type decimal.");
    }
  }

  BigDecimal toDecimal(CsvCursor cells, int cell) {
    return scan(cells, cell)
        ? BigDecimal.valueOf(negative ? -digits : digits, scale)
        : spellings.toDecimal(cells.text(cell));
  }

  double toDouble(CsvCursor cells, int cell) {
    if (scan(cells, cell) && digits <= MAX_EXACT_DOUBLE) {
      double size = digits / POWERS_OF_TEN[scale];
      return negative ? -size : size;
    }
    return spellings.toDouble(cells.text(cell));
  }

  /** Sets digits, scale and negative. Returns false unless the number is plain and unambiguous. */
  private boolean scan(CsvCursor cells, int cell) {
    byte[] bytes = cells.bytes();
    int end = cells.end(cell);
    negative = bytes[cells.start(cell)] == '-';
    int first = cells.start(cell) + (negative ? 1 : 0);
    int mark = -1;
    long value = 0;
    for (int i = first; i < end; i++) {
      int digit = bytes[i] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
      } else if (mark < 0) {
        mark = i;
      } else {
        return false;
      }
    }
    digits = value;
    scale = mark < 0 ? 0 : end - mark - 1;
    return end > first
        && end - first <= MAX_LONG_DIGITS
        && (mark < 0 || (scale > 0 && isDecimalSeparator(bytes[mark])));
  }

  private boolean isDecimalSeparator(byte mark) {
    return switch (separator) {
      case POINT, LIKELY_POINT -> mark == '.';
      case COMMA -> mark == ',';
      case EITHER -> (mark == '.' || mark == ',') && scale != GROUP_DIGITS;
    };
  }
}
