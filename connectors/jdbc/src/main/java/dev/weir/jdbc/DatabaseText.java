package dev.weir.jdbc;

import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;

/** Formats values as the text that a database stores. */
final class DatabaseText {
  private static final int MAX_PLAIN_ZEROS = 100;

  private DatabaseText() {}

  /** Like {@link ValueText#of}, but writes 1E+3 as 1000, so that a number has only one form. */
  static String of(Object value) {
    return switch (value) {
      case String text -> text;
      case BigDecimal number when number.scale() < 0 && number.scale() >= -MAX_PLAIN_ZEROS ->
          number.toPlainString();
      default -> ValueText.of(value);
    };
  }
}
