package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.boxed;

import com.google.re2j.Pattern;
import dev.weir.api.format.TimePatterns;
import dev.weir.binding.conversion.ConversionErrors;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The implicit conversions of arguments. Each method named {@code to...} is one promotion. A
 * constant is promoted once, at compile time, so a constant regular expression or pattern is
 * compiled only once.
 */
final class Promotions {
  private static final Map<Class<?>, Map<Class<?>, Method>> BY_TARGET = new HashMap<>();

  static {
    for (Method method : Promotions.class.getDeclaredMethods()) {
      if (method.getName().startsWith("to")) {
        BY_TARGET
            .computeIfAbsent(method.getReturnType(), _ -> new HashMap<>())
            .put(boxed(method.getParameterTypes()[0]), method);
      }
    }
  }

  private Promotions() {}

  /** The classes of the values that a parameter takes. */
  static List<Class<?>> sourcesOf(Class<?> parameter) {
    List<Class<?>> sources = new ArrayList<>(BY_TARGET.getOrDefault(parameter, Map.of()).keySet());
    if (parameter == Object.class || CelTypes.isValueClass(boxed(parameter))) {
      sources.add(boxed(parameter));
    }
    return sources;
  }

  static @Nullable Method between(Class<?> source, Class<?> parameter) {
    return BY_TARGET.getOrDefault(parameter, Map.of()).get(source);
  }

  /** Int goes to double before decimal; an exact number goes to double only as a last resort. */
  static int cost(@Nullable Method promotion) {
    if (promotion == null) {
      return 0;
    }
    if (promotion.getReturnType() != double.class) {
      return 3;
    }
    Class<?> source = promotion.getParameterTypes()[0];
    return source == BigDecimal.class || source == BigInteger.class ? 100 : 1;
  }

  static double toDouble(long value) {
    return (double) value;
  }

  static double toDouble(Float value) {
    return value;
  }

  static double toDouble(BigDecimal value) {
    double nearest = value.doubleValue();
    if (Double.isInfinite(nearest)) {
      throw Failures.overflow();
    }
    return nearest;
  }

  static double toDouble(BigInteger value) {
    return toDouble(new BigDecimal(value));
  }

  static BigDecimal toDecimal(long value) {
    return BigDecimal.valueOf(value);
  }

  static BigDecimal toDecimal(double value) {
    requireFinite(value);
    return BigDecimal.valueOf(value);
  }

  static BigDecimal toDecimal(Float value) {
    requireFinite(value);
    return new BigDecimal(value.toString());
  }

  static BigDecimal toDecimal(BigInteger value) {
    return new BigDecimal(value);
  }

  static TemporalAccessor toParts(Instant value) {
    return value.atOffset(ZoneOffset.UTC);
  }

  static TemporalAccessor toParts(LocalDateTime value) {
    return value;
  }

  static TemporalAccessor toParts(LocalDate value) {
    return value;
  }

  static TemporalAccessor toParts(LocalTime value) {
    return value;
  }

  static Pattern toRegularExpression(String text) {
    return RegularExpressions.compile(text);
  }

  static ZoneId toZone(String text) {
    try {
      // CEL accepts an offset without its plus sign.
      return ZoneId.of(!text.isEmpty() && Character.isDigit(text.charAt(0)) ? "+" + text : text);
    } catch (DateTimeException _) {
      throw ConversionErrors.invalid(text, "a zone is like 'UTC', 'Europe/Paris' or '+05:30'");
    }
  }

  static DateTimeFormatter toTimePattern(String text) {
    requireRightCase(text);
    try {
      return TimePatterns.compile(text, Locale.US);
    } catch (IllegalArgumentException _) {
      throw ConversionErrors.invalid(
          text, "a pattern of a date or time is like 'dd/MM/yyyy HH:mm:ss'");
    }
  }

  static RoundingMode toRoundingMode(String text) {
    return switch (text) {
      case "half_even", "half_up", "half_down", "up", "down", "ceiling", "floor" ->
          RoundingMode.valueOf(text.toUpperCase(Locale.ROOT));
      default ->
          throw ConversionErrors.invalid(
              text, "a rounding mode is half_even, half_up, half_down, up, down, ceiling or floor");
    };
  }

  static ChronoUnit toUnit(String text) {
    return switch (text) {
      case "year", "month", "week", "day", "hour", "minute", "second" ->
          ChronoUnit.valueOf(text.toUpperCase(Locale.ROOT) + "S");
      case "millisecond" -> ChronoUnit.MILLIS;
      case "microsecond" -> ChronoUnit.MICROS;
      default ->
          throw ConversionErrors.invalid(
              text,
              "a unit is year, month, week, day, hour, minute, second, millisecond or microsecond");
    };
  }

  /** Refuses patterns such as YYYY-MM-DD, which is valid and writes 1 March as 2026-03-60. */
  private static void requireRightCase(String pattern) {
    String letters = pattern.replaceAll("'[^']*'", "");
    Predicate<String> hasAnyOf = some -> some.chars().anyMatch(c -> letters.indexOf(c) >= 0);
    if (hasAnyOf.test("M") && hasAnyOf.test("YD")) {
      throw ConversionErrors.invalid(pattern, "beside a month, the year is yyyy and the day is dd");
    }
    if (hasAnyOf.test("yY")
        && hasAnyOf.test("m")
        && !hasAnyOf.test("MLw")
        && !letters.contains("DDD")) {
      throw ConversionErrors.invalid(pattern, "the month is MM, and mm is the minute");
    }
    if (Stream.of("H:M", "h:M", "m:S").anyMatch(letters::contains)) {
      throw ConversionErrors.invalid(pattern, "a time is HH:mm:ss");
    }
    if (hasAnyOf.test("d") && hasAnyOf.test("h") && !hasAnyOf.test("aB")) {
      throw ConversionErrors.invalid(pattern, "the hour is HH, or hh with a for AM and PM");
    }
  }

  private static void requireFinite(double value) {
    if (!Double.isFinite(value)) {
      throw ConversionErrors.invalid(value, "a double that is not finite cannot become a decimal");
    }
  }
}
