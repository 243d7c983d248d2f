package dev.weir.jdbc;

import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;

/** Plain values as the text that a database stores. */
final class StoredText {
  private static final int MAX_PLAIN_ZEROS = 100;

  private StoredText() {}

  /** As {@link ValueText#of}, but a round number is written out, so that it has one spelling. */
  static String of(Object value) {
    return switch (value) {
      case String text -> text;
      case BigDecimal number when number.scale() < 0 && number.scale() >= -MAX_PLAIN_ZEROS ->
          number.toPlainString();
      default -> ValueText.of(value);
    };
  }
}
