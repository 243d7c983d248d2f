package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a PostgreSQL session reads {@code money}, which its {@code lc_monetary} decides. The server
 * rounds to the currency's decimals, and passes over a thousands separator wherever it stands.
 */
record Money(char point, int decimals) {
  private static final Pattern PLAIN_NUMBER = Pattern.compile("[-+]?\\d*\\.?\\d+");
  private static final Pattern LAST_DIGITS = Pattern.compile("([.,])(\\d+)\\D*$");

  /** From the server's text for one and a half, such as {@code $1.50} or {@code 1,50 €}. */
  static Money like(String sample) {
    Matcher fraction = LAST_DIGITS.matcher(sample);
    return fraction.find()
        ? new Money(fraction.group(1).charAt(0), fraction.group(2).length())
        : new Money('.', 0);
  }

  /** The text of a number, or of an amount as the server writes it. Throws a record error. */
  String textOf(Object value) {
    String text =
        StoredText.of(
            value instanceof Double number && Double.isFinite(number)
                ? BigDecimal.valueOf(number)
                : value);
    String amount = PLAIN_NUMBER.matcher(text).matches() ? text.replace('.', point) : text;
    Matcher last = LAST_DIGITS.matcher(amount);
    if (last.find() && !isExact(last.group(1).charAt(0), last.group(2))) {
      throw Errors.VALUE_INVALID
          .because("the server's money has " + decimals + " decimals, after '" + point + "'")
          .with(ErrorField.VALUE, text);
    }
    return amount;
  }

  private boolean isExact(char separator, String digits) {
    return separator == point
        ? digits.chars().skip(decimals).allMatch(digit -> digit == '0')
        : digits.length() == 3;
  }
}
