package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts the values of one field. It parses and rounds them as its settings say, and then applies
 * the general {@link Conversion}. Thread-safe.
 */
final class Caster {
  private static final int NANO_DIGITS = 9;
  private static final Conversion TO_DECIMAL = Conversion.between(Type.ANY, Type.Decimal.UNBOUNDED);

  private final CastSettings settings;
  private final @Nullable UnaryOperator<Object> reader;
  private final Conversion conversion;

  Caster(CastSettings settings) {
    this.settings = settings;
    this.reader = TimeCasts.of(settings);
    this.conversion = conversion(settings.type(), settings.round());
  }

  Type type() {
    return settings.type();
  }

  /** Throws if no value of this type could be cast. */
  void check(Type from) {
    try {
      Conversion.between(from, TimeCasts.inputType(settings, from));
    } catch (WeirException refusal) {
      throw withRemedy(refusal, timeAdvice(from.valueClass()));
    }
  }

  Object apply(Object value) {
    Object read = reader == null ? value : reader.apply(value);
    try {
      return conversion.apply(read);
    } catch (WeirException failure) {
      throw withRemedy(
          failure, fitsIfRounded(read) ? roundingAdvice() : timeAdvice(read.getClass()));
    }
  }

  private static Conversion conversion(Type to, @Nullable RoundingMode mode) {
    Conversion exact = Conversion.between(Type.ANY, to);
    if (mode == null) {
      return exact;
    }
    return switch (to) {
      case Type.Time(int digits) -> truncating(new Type.Time(NANO_DIGITS), digits);
      case Type.Timestamp(int digits) -> truncating(new Type.Timestamp(NANO_DIGITS), digits);
      case Type.LocalTimestamp(int digits) ->
          truncating(new Type.LocalTimestamp(NANO_DIGITS), digits);
      default -> {
        int scale = to instanceof Type.Decimal decimal ? decimal.scale() : 0;
        yield TO_DECIMAL.then(number -> exact.apply(round((BigDecimal) number, scale, mode)));
      }
    };
  }

  private static Conversion truncating(Type widest, int digits) {
    int unitNanos = Math.powExact(10, NANO_DIGITS - digits);
    return Conversion.between(Type.ANY, widest)
        .then(
            value -> {
              int nanos = ((Temporal) value).get(ChronoField.NANO_OF_SECOND);
              return ((Temporal) value).with(ChronoField.NANO_OF_SECOND, nanos - nanos % unitNanos);
            });
  }

  private static BigDecimal round(BigDecimal number, int scale, RoundingMode mode) {
    if (number.scale() <= scale || mode == RoundingMode.UNNECESSARY) {
      return number;
    }
    // Rounding 1e-999999999 would take for ever, so a larger number that rounds alike replaces it.
    boolean tiny = (long) number.scale() - number.precision() > scale + 1L;
    return (tiny ? BigDecimal.valueOf(number.signum(), scale + 2) : number).setScale(scale, mode);
  }

  private boolean fitsIfRounded(Object value) {
    if (!CastSettings.isRoundedNumber(type()) && !CastSettings.hasClock(type())) {
      return false;
    }
    try {
      conversion(type(), RoundingMode.DOWN).apply(value);
      return settings.round() == null;
    } catch (WeirException _) {
      return false;
    }
  }

  private String roundingAdvice() {
    String mode = CastSettings.hasClock(type()) ? "down" : "half_up";
    return "Widen the type, or ask for rounding: { type: ..., round: " + mode + " }.";
  }

  private @Nullable String timeAdvice(Class<?> given) {
    boolean instant = type() instanceof Type.Timestamp;
    if (Number.class.isAssignableFrom(given) && CastSettings.isCounted(type())) {
      return "Say what the number counts: { type: ..., unit: millis }.";
    }
    if (given == LocalDateTime.class && instant) {
      return "Say which zone it is in: { type: ..., zone: Europe/Paris }.";
    }
    if (given == String.class && (type().equals(Type.DATE) || CastSettings.hasClock(type()))) {
      return "Write it in ISO 8601, or say how it is written: { type: ..., pattern: "
          + TimeCasts.examplePattern(type())
          + " }."
          + (instant ? " Without an offset it needs a zone, and a number needs a unit." : "");
    }
    return null;
  }

  /** Replaces the conversion's remedy, which is written for Java users, with one for this step. */
  private static WeirException withRemedy(WeirException failure, @Nullable String remedy) {
    if (remedy == null) {
      return failure;
    }
    WeirException copy =
        failure
            .descriptor()
            .because(String.valueOf(failure.field(ErrorField.REASON)))
            .with(ErrorField.REMEDY, remedy);
    failure.descriptor().fields().forEach(field -> copy.with(field, failure.field(field)));
    return copy;
  }
}
