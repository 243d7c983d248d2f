package dev.weir.csv;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which people write numbers. */
final class NumberSpellings {
  private static final int MAX_LENGTH = 1_000;
  private static final Pattern WITH_POINT = numberWith('.', ',');
  private static final Pattern WITH_COMMA = numberWith(',', '.');

  private NumberSpellings() {}

  /**
   * The number as Java spells it.
   *
   * @param separator the decimal separator, or null if none is set
   * @param expectsPoints whether it is then a point, or else a comma
   * @param isWhole whether a whole number is wanted, which makes 1.234 doubtful in any file
   */
  static String plain(
      String written, @Nullable String separator, boolean expectsPoints, boolean isWhole) {
    if (written.length() > MAX_LENGTH) {
      throw Faults.invalid(
          written,
          "a number has at most " + MAX_LENGTH + " characters",
          "Leave the column as text.");
    }
    String text = withLeadingSign(Spaces.strip(written).replace('\u2212', '-'));
    String byPoint = ",".equals(separator) ? null : read(WITH_POINT, text);
    if (byPoint != null && expectsPoints && !isWhole && text.indexOf(',') < 0) {
      return byPoint;
    }
    String byComma = ".".equals(separator) ? null : read(WITH_COMMA, text);
    if (byPoint != null && byComma != null && !byPoint.equals(byComma)) {
      throw Faults.unsettled(
          written,
          "the number is ambiguous: its separator may mark decimals or thousands",
          "decimal_separator",
          "'.' or ','");
    }
    String plain = byPoint == null ? byComma : byPoint;
    if (plain == null) {
      throw Faults.invalid(
          written,
          "the text is not a number"
              + (separator == null ? "" : " with the decimal_separator '" + separator + "'"),
          "Write it without a unit or currency. If it stands for no value, add it to null_values.");
    }
    if (separator == null && (expectsPoints ? byPoint : byComma) == null) {
      throw Faults.unsettled(
          written,
          expectsPoints
              ? "the number is written for a decimal comma, but a point is expected"
              : "the number is written for a decimal point, but semicolons imply a comma",
          "decimal_separator",
          "'.' or ','");
    }
    return plain;
  }

  /** Accountants write -5 as (5) or 5-. */
  private static String withLeadingSign(String text) {
    if (text.startsWith("(") && text.endsWith(")")) {
      return "-" + text.substring(1, text.length() - 1);
    }
    return text.endsWith("-") ? "-" + text.substring(0, text.length() - 1) : text;
  }

  private static @Nullable String read(Pattern spelling, String text) {
    Matcher number = spelling.matcher(text);
    if (!number.matches()) {
      return null;
    }
    String grouping = number.group("grouping");
    String fraction = number.group("fraction");
    return number.group("sign")
        + (grouping == null ? number.group("whole") : number.group("whole").replace(grouping, ""))
        + (fraction == null ? "" : "." + fraction)
        + requireNonNullElse(number.group("exponent"), "");
  }

  /** Groups have three digits or, as in India, two before the last. An exponent excludes them. */
  private static Pattern numberWith(char decimals, char thousands) {
    String grouped =
        "[1-9]\\d{0,2}(?=(?<grouping>["
            + thousands
            + " '\u2019]))"
            + "(?:(?:\\k<grouping>\\d{3})*|(?<!\\d{3})(?:\\k<grouping>\\d{2})+)\\k<grouping>\\d{3}(?!.*[eE])";
    return Pattern.compile(
        "(?<sign>[+-]?)(?=[.,]?\\d)(?<whole>\\d*|"
            + grouped
            + ")(?:["
            + decimals
            + "](?<fraction>\\d*))?(?<exponent>[eE][+-]?\\d{1,3})?");
  }
}
