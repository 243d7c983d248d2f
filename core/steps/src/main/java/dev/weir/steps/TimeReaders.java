package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.DatePattern;
import dev.weir.api.format.DecimalSeparator;
import dev.weir.api.format.Spellings;
import dev.weir.api.format.TimePatterns;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.Refusals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQuery;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads dates and times by a cast's {@code unit}, {@code pattern} and {@code zone}. */
final class TimeReaders {
  private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(1_000_000_000);

  /** Holds the nanoseconds of any duration. */
  private static final int COUNT_DIGITS = 28;

  private TimeReaders() {}

  /** The reader that the settings ask for, or null if they leave reading to the table. */
  static @Nullable UnaryOperator<Object> of(CastSettings settings) {
    if (settings.unit() != null) {
      return counting(settings.unit(), settings.type());
    }
    if (settings.pattern() != null) {
      return parsing(settings.pattern(), settings.type(), settings.zone());
    }
    return settings.zone() == null ? null : zoning(settings.zone());
  }

  /** The type that a value of type {@code from} must convert to, to be cast. */
  static Type inputType(CastSettings settings, Type from) {
    if (settings.unit() != null) {
      return Type.Decimal.UNBOUNDED;
    }
    if (settings.pattern() != null) {
      return Type.TEXT;
    }
    return settings.zone() != null && from instanceof Type.LocalTimestamp ? from : settings.type();
  }

  static String examplePattern(Type type) {
    return type.equals(Type.DATE)
        ? "dd/MM/yyyy"
        : type instanceof Type.Time ? "h:mm a" : "dd/MM/yyyy HH:mm";
  }

  private static UnaryOperator<Object> counting(CastSettings.Unit unit, Type to) {
    Conversion toCount =
        Conversion.between(Type.ANY, new Type.Decimal(COUNT_DIGITS, unit.decimals));
    return value -> {
      BigInteger nanos = ((BigDecimal) toCount.apply(value)).unscaledValue();
      BigInteger[] parts = nanos.divideAndRemainder(NANOS_PER_SECOND);
      try {
        Duration length = Duration.ofSeconds(parts[0].longValueExact(), parts[1].longValue());
        return to.equals(Type.DURATION) ? length : Instant.EPOCH.plus(length);
      } catch (ArithmeticException | DateTimeException _) {
        throw Refusals.invalid(value, "the value is outside the range of " + to)
            .with(ErrorField.REMEDY, "Correct the value, or the cast's unit.");
      }
    };
  }

  private static UnaryOperator<Object> parsing(String pattern, Type to, @Nullable ZoneId zone) {
    TemporalQuery<Object> query = query(to, zone);
    DateTimeFormatter formatter = formatter(pattern, query, to);
    Function<String, Object> otherwise = otherSpellings(pattern, to, zone);
    Conversion toText = Conversion.between(Type.ANY, Type.TEXT);
    return value -> {
      String text = (String) toText.apply(value);
      try {
        return query.queryFrom(formatter.parse(text));
      } catch (DateTimeException _) {
        try {
          return otherwise.apply(text);
        } catch (WeirException _) {
          throw Refusals.invalid(value, "the text is not a valid " + to + " written as " + pattern)
              .with(ErrorField.REMEDY, "Correct the value, or the cast's pattern.");
        }
      }
    };
  }

  /** Reads text that does not match the pattern, with day and month in the pattern's order. */
  private static Function<String, Object> otherSpellings(
      String pattern, Type to, @Nullable ZoneId zone) {
    if (to instanceof Type.Time) {
      return Spellings::toTime;
    }
    Spellings spellings =
        new Spellings(DecimalSeparator.POINT, DatePattern.of(pattern, "pattern"), zone);
    return switch (to) {
      case Type.LocalTimestamp _ -> spellings::toLocalDateTime;
      case Type.Timestamp _ -> spellings::toInstant;
      default -> spellings::toDate;
    };
  }

  /** A value that is no local time is left to the table. */
  private static UnaryOperator<Object> zoning(ZoneId zone) {
    Conversion toLocal = Conversion.between(Type.ANY, new Type.LocalTimestamp(9));
    return value -> {
      LocalDateTime local;
      try {
        local = (LocalDateTime) toLocal.apply(value);
      } catch (WeirException _) {
        return value;
      }
      return Spellings.inZone(local, zone);
    };
  }

  private static TemporalQuery<Object> query(Type to, @Nullable ZoneId zone) {
    return switch (to) {
      case Type.Time _ -> LocalTime::from;
      case Type.LocalTimestamp _ -> LocalDateTime::from;
      case Type.Timestamp _ -> parsed -> instant(parsed, zone);
      default -> LocalDate::from;
    };
  }

  private static Instant instant(TemporalAccessor parsed, @Nullable ZoneId zone) {
    return zone == null || parsed.isSupported(ChronoField.INSTANT_SECONDS)
        ? Instant.from(parsed)
        : Spellings.inZone(LocalDateTime.from(parsed), zone);
  }

  /** Refuses a pattern that cannot read what it writes, such as one with YYYY for yyyy. */
  private static DateTimeFormatter formatter(String pattern, TemporalQuery<Object> query, Type to) {
    try {
      DateTimeFormatter formatter = TimePatterns.compile(pattern, Locale.ENGLISH);
      var sample = LocalDateTime.of(2021, 3, 4, 17, 6, 7).atZone(ZoneOffset.UTC);
      var _ = query.queryFrom(formatter.parse(formatter.format(sample)));
      return formatter;
    } catch (IllegalArgumentException | DateTimeException _) {
      throw Errors.CONFIGURATION_INVALID
          .because("does not describe a whole " + to)
          .with(ErrorField.SETTING, "pattern")
          .with(
              ErrorField.REMEDY,
              "Write it like "
                  + examplePattern(to)
                  + ", minding the case of each letter."
                  + (to instanceof Type.Timestamp ? " Add an offset (XXX), or a zone." : ""));
    }
  }
}
