package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The format of {@code money} in a session, which depends on {@code lc_monetary}. The server would
 * silently round to the currency's decimals, and ignore a thousands separator in any position.
 */
record PostgresMoney(char point, int decimals) {
  private static final Pattern PLAIN_NUMBER = Pattern.compile("[-+]?\\d*\\.?\\d+");
  private static final Pattern LAST_DIGITS = Pattern.compile("([.,])(\\d+)\\D*$");

  /** Derives the format from the server's text for 1.5, such as {@code $1.50} or {@code 1,50 €}. */
  static PostgresMoney fromSample(String sample) {
    Matcher fraction = LAST_DIGITS.matcher(sample);
    return fraction.find()
        ? new PostgresMoney(fraction.group(1).charAt(0), fraction.group(2).length())
        : new PostgresMoney('.', 0);
  }

  /** Formats a number, or checks an amount already in this format. Throws a record error. */
  String textOf(Object value) {
    String text =
        SqlText.ofValue(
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
