package dev.weir.steps.expression;

import dev.weir.api.error.Errors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code format} and {@code strings.quote}, of CEL's string extension. */
final class FormatFunctions {
  private static final int DEFAULT_PRECISION = 6;
  private static final int MAX_PRECISION = 100;
  private static final String ESCAPED = "\007\b\f\n\r\t\013\\\"";
  private static final String ESCAPES = "abfnrtv\\\"";

  private FormatFunctions() {}

  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      int escape = ESCAPED.indexOf(text.charAt(i));
      if (escape < 0) {
        quoted.append(text.charAt(i));
      } else {
        quoted.append('\\').append(ESCAPES.charAt(escape));
      }
      EvaluationLimits.requireLength(quoted.length());
    }
    return quoted.append('"').toString();
  }

  static String format(String template, List<?> arguments) {
    StringBuilder result = new StringBuilder();
    Iterator<?> remaining = arguments.iterator();
    int at = 0;
    while (at < template.length()) {
      char c = template.charAt(at++);
      if (c != '%') {
        result.append(c);
        continue;
      }
      int precision = DEFAULT_PRECISION;
      if (template.startsWith(".", at)) {
        precision = 0;
        while (++at < template.length() && Character.isDigit(template.charAt(at))) {
          precision = precision * 10 + Character.digit(template.charAt(at), 10);
          require(precision <= MAX_PRECISION, "a precision is at most " + MAX_PRECISION);
        }
      }
      require(at < template.length(), "the format ends within a clause");
      char verb = template.charAt(at++);
      require(verb == '%' || remaining.hasNext(), "the format has more clauses than arguments");
      result.append(verb == '%' ? "%" : clause(verb, precision, remaining.next()));
      EvaluationLimits.requireLength(result.length());
    }
    return result.toString();
  }

  private static String clause(char verb, int precision, @Nullable Object value) {
    return switch (verb) {
      case 's' -> show(value);
      case 'd' -> show(number(value));
      case 'f', 'e' -> rounded(number(value), verb, precision);
      case 'b' -> value instanceof Boolean truth ? (truth ? "1" : "0") : digits(value, 2);
      case 'o' -> digits(value, 8);
      case 'x' -> hex(value);
      case 'X' -> hex(value).toUpperCase(Locale.ROOT);
      default -> throw Errors.VALUE_INVALID.because("a clause is %s, %d, %f, %e, %b, %o, %x or %X");
    };
  }

  private static String show(@Nullable Object value) {
    return switch (value) {
      case null -> "null";
      case Double number when Double.isFinite(number) ->
          BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
      case List<?> list -> joined(list.stream().map(FormatFunctions::show), "[", "]");
      case Map<?, ?> map ->
          joined(
              map.keySet().stream()
                  .sorted(Comparator.comparing(FormatFunctions::show))
                  .map(key -> show(key) + ": " + show(map.get(key))),
              "{",
              "}");
      default -> Casts.asString(value);
    };
  }

  private static String joined(Stream<String> parts, String open, String close) {
    StringJoiner joined = new StringJoiner(", ", open, close);
    parts.forEachOrdered(part -> EvaluationLimits.requireLength(joined.add(part).length()));
    return joined.toString();
  }

  private static String rounded(Number number, char verb, int precision) {
    if (!MixedNumbers.isFinite(number)) {
      return number.toString();
    }
    BigDecimal exact = number instanceof Double d ? new BigDecimal(d) : MixedNumbers.exact(number);
    if (verb == 'f') {
      return exact.setScale(precision, RoundingMode.HALF_EVEN).toPlainString();
    }
    MathContext digits = new MathContext(precision + 1, RoundingMode.HALF_EVEN);
    return String.format(Locale.ROOT, "%." + precision + "e", exact.round(digits));
  }

  private static String hex(@Nullable Object value) {
    return switch (value) {
      case String text -> HexFormat.of().formatHex(Casts.asBytes(text));
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      case null, default -> digits(value, 16);
    };
  }

  private static String digits(@Nullable Object value, int radix) {
    return switch (value) {
      case Long whole -> Long.toString(whole, radix);
      case BigInteger whole -> whole.toString(radix);
      case null, default -> throw Failures.expected("an int", value, null);
    };
  }

  private static Number number(@Nullable Object value) {
    if (value instanceof Number number) {
      return number;
    }
    throw Failures.expected("a number", value, null);
  }

  private static void require(boolean holds, String reason) {
    if (!holds) {
      throw Errors.VALUE_INVALID.because(reason);
    }
  }
}
