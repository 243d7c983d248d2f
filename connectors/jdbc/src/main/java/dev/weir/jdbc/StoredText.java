package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.ValueText;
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

  static void requireUnicode(String text) {
    if (!isUnicode(text)) {
      throw Errors.VALUE_INVALID
          .because("the text has half of a surrogate pair, which UTF-8 cannot hold")
          .with(ErrorField.VALUE, text);
    }
  }

  /** Whether every surrogate has its partner. A driver would store a question mark otherwise. */
  static boolean isUnicode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return text.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE);
      }
    }
    return true;
  }
}
