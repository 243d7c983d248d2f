package dev.weir.api.format;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.WeirException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses numbers as people write them. */
record NumberSpellings(DecimalSeparator separator, SpellingFailures failures) {
  private static final int MAX_DIGITS = 1_000;
  private static final int GROUP_DIGITS = 3;
  private static final Pattern WITH_POINT = numberWith('.', ',');
  private static final Pattern WITH_COMMA = numberWith(',', '.');

  static boolean matches(String written) {
    String text = normalised(written);
    return text.length() <= MAX_DIGITS
        && (WITH_POINT.matcher(text).matches() || WITH_COMMA.matcher(text).matches());
  }

  BigDecimal exact(String text, boolean isWhole) {
    BigDecimal number = new BigDecimal(plain(text, isWhole));
    if (number.scale() > MAX_DIGITS || number.precision() - number.scale() > MAX_DIGITS) {
      throw tooLong(text, "the number has more than " + MAX_DIGITS + " digits");
    }
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  double rounded(String text, ToDoubleFunction<String> parser, String type) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> finite(parser.applyAsDouble(plain(text, false)), text, type);
    };
  }

  private static double finite(double number, String text, String type) {
    if (Double.isInfinite(number)) {
      throw SpellingFailures.invalid(
          text,
          "the value is outside the range of " + type,
          "Correct the value, or widen the type.");
    }
    return number;
  }

  /** The number as Java spells it. */
  private String plain(String written, boolean isWhole) {
    if (written.length() > MAX_DIGITS) {
      throw tooLong(written, "a number has at most " + MAX_DIGITS + " characters");
    }
    if (isPlain(written, isWhole)) {
      return written;
    }
    String text = normalised(written);
    String byPoint = separator == DecimalSeparator.COMMA ? null : read(WITH_POINT, text);
    if (byPoint != null && presumesPoint(isWhole) && text.indexOf(',') < 0) {
      return byPoint;
    }
    String byComma = separator == DecimalSeparator.POINT ? null : read(WITH_COMMA, text);
    if (byPoint != null && byComma != null && !byPoint.equals(byComma)) {
      throw failures.needsSeparator(
          written, "the number is ambiguous: its separator may mark decimals or thousands");
    }
    if (byPoint != null) {
      return byPoint;
    }
    if (byComma == null) {
      throw failures.notANumber(written, "the text is not a number" + statedSeparator());
    }
    if (separator == DecimalSeparator.LIKELY_POINT) {
      throw failures.needsSeparator(
          written, "the number is written for a decimal comma, but a point is expected");
    }
    return byComma;
  }

  /** The fast path: digits, with at most a minus and a decimal point. */
  private boolean isPlain(String text, boolean isWhole) {
    int first = text.startsWith("-") ? 1 : 0;
    int point = text.indexOf('.');
    for (int i = first; i < text.length(); i++) {
      if (i != point && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
        return false;
      }
    }
    if (point < 0) {
      return text.length() > first;
    }
    boolean mayGroup = text.length() - point - 1 == GROUP_DIGITS;
    return point > first
        && (presumesPoint(isWhole) || (separator != DecimalSeparator.COMMA && !mayGroup));
  }

  private boolean presumesPoint(boolean isWhole) {
    return separator == DecimalSeparator.POINT
        || (separator == DecimalSeparator.LIKELY_POINT && !isWhole);
  }

  private String statedSeparator() {
    return switch (separator) {
      case POINT -> " with the decimal_separator '.'";
      case COMMA -> " with the decimal_separator ','";
      case LIKELY_POINT, EITHER -> "";
    };
  }

  private static WeirException tooLong(String text, String reason) {
    return SpellingFailures.invalid(text, reason, "Leave the value as text.");
  }

  /** Accountants write -5 as (5) or 5-. */
  private static String normalised(String written) {
    String text = Spellings.strip(written).replace('\u2212', '-');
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
            + "](?<fraction>\\d*))?(?<exponent>[eE][+-]?\\d{1,9})?");
  }
}
