package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.framing.Encodings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A SQLite column's type affinity, which converts the values stored in it. Each value is bound in a
 * form that the affinity does not change, or is rejected.
 */
enum SqliteAffinity {
  /** Turns numbers into text, and would round a float on the way. */
  TEXT,
  /** Turns text that looks like a number into one. INTEGER and REAL columns do the same. */
  NUMERIC,
  /** Changes nothing. */
  NONE;

  /** The texts that SQLite converts to a number. It stops reading at a zero byte. */
  private static final Pattern NUMBER =
      Pattern.compile("(?s)\\s*+[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?\\s*+(\\x00.*)?");

  /** Any decimal of this many digits survives as a double. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int LONG_DIGITS = 19;

  /** Converts a value to a {@code Long}, {@code Double}, {@code String} or {@code byte[]}. */
  Object toParameter(Object value) {
    if (value instanceof String text) {
      return unchanged(text);
    }
    if (value instanceof byte[]) {
      return value;
    }
    Object number = this == TEXT ? null : asNumber(value);
    return number != null ? number : unchanged(SqlText.ofValue(value));
  }

  private String unchanged(String text) {
    Encodings.requireUnicode(text);
    if (this == NUMERIC && NUMBER.matcher(text).matches()) {
      throw Errors.VALUE_INVALID
          .because("SQLite would change this value in a numeric column")
          .with(ErrorField.VALUE, text)
          .with(ErrorField.REMEDY, "Make the column TEXT, or round the value in a stage.");
    }
    return text;
  }

  /** Returns an exact SQLite integer or real, or else null. SQLite would store NaN as null. */
  private static @Nullable Object asNumber(Object value) {
    return switch (value) {
      case Long _ -> value;
      case Boolean truth -> truth ? 1L : 0L;
      case Double number -> number.isNaN() ? null : number;
      case Float number -> asNumber(number.doubleValue());
      case BigInteger number -> number.bitLength() < Long.SIZE ? number.longValue() : null;
      case BigDecimal number -> decimalAsNumber(number);
      default -> null;
    };
  }

  /** A double counts as exact if its shortest decimal form equals the value. */
  private static @Nullable Object decimalAsNumber(BigDecimal value) {
    long wholeDigits = (long) value.precision() - value.scale();
    boolean mayBeLong = value.scale() <= 0 || wholeDigits > DOUBLE_DIGITS;
    if (mayBeLong && wholeDigits <= LONG_DIGITS && value.stripTrailingZeros().scale() <= 0) {
      return asNumber(value.toBigIntegerExact());
    }
    double nearest = value.doubleValue();
    boolean same = Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(value) == 0;
    return same ? nearest : null;
  }
}
