package dev.weir.api.format;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.util.regex.Pattern;

/**
 * Guards the text of an input that writes numbers with a decimal comma. There {@code 1.234} may be
 * a thousand and more, yet a conversion sees only a string, which any stage may have passed on.
 * Decoding, stages and encoding share a worker's thread, so that thread carries the fact.
 */
public final class DecimalComma {
  private static final Pattern GROUPED = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.\\d{3}");
  private static final ThreadLocal<Boolean> IN_HAND = ThreadLocal.withInitial(() -> false);

  private DecimalComma() {}

  /** Says whether the payloads that this thread decodes from now on are of such an input. */
  public static void setInHand(boolean inHand) {
    IN_HAND.set(inHand);
  }

  /** Fails the record if the point in a number's text may mark thousands. */
  public static void requireUnambiguous(String number) {
    int point = number.length() - ".000".length();
    if (point > 0
        && number.charAt(point) == '.'
        && IN_HAND.get()
        && GROUPED.matcher(number).matches()) {
      throw Errors.VALUE_INVALID
          .because("the number is ambiguous: its point may mark decimals or thousands")
          .with(ErrorField.VALUE, number)
          .with(ErrorField.SETTING, "decimal_separator")
          .with(
              ErrorField.REMEDY,
              "In the format, set decimal_separator to '.' or ',', and name the column in types.");
    }
  }
}
