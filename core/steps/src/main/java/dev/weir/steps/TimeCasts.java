package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Spellings;
import dev.weir.api.format.TimePatterns;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.ConversionErrors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads dates and times by a cast's {@code unit}, {@code pattern} and {@code zone}. */
final class TimeCasts {
  private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(1_000_000_000);

  /** Holds the nanoseconds of any duration. */
  private static final int COUNT_DIGITS = 28;

  private TimeCasts() {}

  /** The reader that the settings ask for, or null if the general conversion suffices. */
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
        throw ConversionErrors.invalid(value, "the value is outside the range of " + to)
            .with(ErrorField.REMEDY, "Correct the value, or the cast's unit.");
      }
    };
  }

  private static UnaryOperator<Object> parsing(String pattern, Type to, @Nullable ZoneId zone) {
    Function<String, @Nullable Object> reader = patternReader(pattern, to, zone);
    Conversion toText = Conversion.between(Type.ANY, Type.TEXT);
    return value -> {
      Object time = reader.apply((String) toText.apply(value));
      if (time == null) {
        throw ConversionErrors.invalid(
                value, "the text is not a valid " + to + " written as " + pattern)
            .with(ErrorField.REMEDY, "Correct the value, or the cast's pattern.");
      }
      return time;
    };
  }

  /** A value that is not a local time is returned unchanged, for the general conversion. */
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

  private static Function<String, @Nullable Object> patternReader(
      String pattern, Type to, @Nullable ZoneId zone) {
    try {
      return TimePatterns.reader(pattern, to, zone);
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
