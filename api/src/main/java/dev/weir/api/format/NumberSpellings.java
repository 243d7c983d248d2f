package dev.weir.api.format;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.WeirException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Parses numbers as people write them. */
record NumberSpellings(DecimalSeparator separator, SpellingFailures failures) {
  private static final int MAX_DIGITS = 1_000;
  private static final int GROUP_DIGITS = 3;
  private static final int MAX_LONG_DIGITS = 19;

  // The results of scan(): digits above a scale of SCALE_BITS, or one of two negative marks.
  private static final int SCALE_BITS = 5;
  private static final int MAX_SCANNED_DIGITS = 17;
  private static final long LONG_BUT_PLAIN = -1;
  private static final long NOT_PLAIN = -2;

  // Digits up to these, divided by an exact power of ten, give a correctly rounded quotient.
  private static final long MAX_EXACT_DOUBLE = 1L << 53;
  private static final long MAX_EXACT_FLOAT = 1L << 24;
  private static final int MAX_EXACT_FLOAT_POWER = 10;
  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> 10 * power).limit(MAX_SCANNED_DIGITS + 1).toArray();

  private static final Pattern WITH_POINT = numberWith('.', ',');
  private static final Pattern WITH_COMMA = numberWith(',', '.');

  static boolean matches(String written) {
    String text = normalised(written);
    return text.length() <= MAX_DIGITS
        && (WITH_POINT.matcher(text).matches() || WITH_COMMA.matcher(text).matches());
  }

  static long plainLong(CharSequence text) {
    int length = text.length();
    int first = signLength(text);
    if (length == first || length - first > MAX_LONG_DIGITS) {
      return Spellings.NOT_A_PLAIN_LONG;
    }
    long size = 0;
    for (int i = first; i < length; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return Spellings.NOT_A_PLAIN_LONG;
      }
      size = size * 10 + digit;
    }
    // Nineteen digits can overflow only into the sign.
    return size < 0 ? Spellings.NOT_A_PLAIN_LONG : signOf(text) * size;
  }

  BigDecimal exact(CharSequence text, boolean isWhole) {
    long scanned = scan(text, isWhole);
    return scanned >= 0
        ? BigDecimal.valueOf(signOf(text) * digitsOf(scanned), scaleOf(scanned))
        : parseExact(text.toString(), isWhole);
  }

  double toDouble(CharSequence text) {
    long scanned = scan(text, false);
    return scanned >= 0 && digitsOf(scanned) <= MAX_EXACT_DOUBLE
        ? signOf(text) * (digitsOf(scanned) / POWERS_OF_TEN[scaleOf(scanned)])
        : rounded(text.toString(), Double::parseDouble, "float64");
  }

  float toFloat(CharSequence text) {
    long scanned = scan(text, false);
    return scanned >= 0
            && digitsOf(scanned) <= MAX_EXACT_FLOAT
            && scaleOf(scanned) <= MAX_EXACT_FLOAT_POWER
        ? signOf(text) * ((float) digitsOf(scanned) / (float) POWERS_OF_TEN[scaleOf(scanned)])
        : (float) rounded(text.toString(), Float::parseFloat, "float32");
  }

  private BigDecimal parseExact(String text, boolean isWhole) {
    BigDecimal number = new BigDecimal(plain(text, isWhole));
    if (number.scale() > MAX_DIGITS || number.precision() - number.scale() > MAX_DIGITS) {
      throw tooLong(text, "the number has more than " + MAX_DIGITS + " digits");
    }
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  private double rounded(String text, ToDoubleFunction<String> parser, String type) {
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
    if (scan(written, isWhole) != NOT_PLAIN) {
      return written.replace(',', '.');
    }
    String ungrouped = ungrouped(written);
    if (ungrouped != null) {
      return ungrouped;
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

  /** The fast path: digits, with at most a sign and a mark that can only be the decimal one. */
  private long scan(CharSequence text, boolean isWhole) {
    int length = text.length();
    int first = signLength(text);
    int mark = -1;
    long digits = 0;
    for (int i = first; i < length; i++) {
      int digit = text.charAt(i) - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (mark < 0) {
        mark = i;
      } else {
        return NOT_PLAIN;
      }
    }
    int count = length - first - (mark < 0 ? 0 : 1);
    int scale = mark < 0 ? 0 : length - mark - 1;
    if (count == 0 || (mark >= 0 && !marksDecimals(text.charAt(mark), scale, isWhole))) {
      return NOT_PLAIN;
    }
    return count > MAX_SCANNED_DIGITS ? LONG_BUT_PLAIN : digits << SCALE_BITS | scale;
  }

  /** The fast path for 1,234.5 and 1.234,5, whose two marks leave no doubt. Null for other text. */
  private @Nullable String ungrouped(String text) {
    int mark = Math.max(text.lastIndexOf('.'), text.lastIndexOf(','));
    int first = signLength(text);
    int width = mark - first;
    int group = GROUP_DIGITS + 1;
    if (width < group || width % group == 0 || text.charAt(first) == '0') {
      return null;
    }
    boolean hasPoint = text.charAt(mark) == '.';
    if (hasPoint ? separator == DecimalSeparator.COMMA : presumesPoint(false)) {
      return null;
    }
    char thousands = hasPoint ? ',' : '.';
    StringBuilder number = new StringBuilder(text.length()).append(text, 0, first);
    for (int i = first; i < text.length(); i++) {
      char found = text.charAt(i);
      if (i == mark) {
        number.append('.');
      } else if (i < mark && (mark - i) % group == 0) {
        if (found != thousands) {
          return null;
        }
      } else if (found >= '0' && found <= '9') {
        number.append(found);
      } else {
        return null;
      }
    }
    return number.toString();
  }

  private boolean marksDecimals(char mark, int scale, boolean isWhole) {
    boolean mayGroup = scale == GROUP_DIGITS;
    if (mark == '.') {
      return presumesPoint(isWhole) || (separator != DecimalSeparator.COMMA && !mayGroup);
    }
    return mark == ','
        && (separator == DecimalSeparator.COMMA
            || (separator == DecimalSeparator.EITHER && !mayGroup));
  }

  private static long digitsOf(long scanned) {
    return scanned >> SCALE_BITS;
  }

  private static int scaleOf(long scanned) {
    return (int) scanned & ((1 << SCALE_BITS) - 1);
  }

  private static int signLength(CharSequence text) {
    return text.length() > 0 && (text.charAt(0) == '-' || text.charAt(0) == '+') ? 1 : 0;
  }

  private static int signOf(CharSequence text) {
    return text.charAt(0) == '-' ? -1 : 1;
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
