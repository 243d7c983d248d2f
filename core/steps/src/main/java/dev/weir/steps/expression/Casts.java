package dev.weir.steps.expression;

import dev.weir.api.format.Spellings;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.toolkit.framing.Encodings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The conversion functions, such as {@code int(x)}. They parse text as the {@code cast} step does.
 */
final class Casts {
  private static final Conversion TO_INT = Conversion.between(Type.TEXT, Type.INT64);
  private static final Conversion TO_TEXT = Conversion.between(Type.ANY, Type.TEXT);

  private Casts() {}

  static @Nullable Object dyn(@Nullable Object value) {
    return value;
  }

  static String type(@Nullable Object value) {
    return CelTypes.nameOf(value);
  }

  static long asInt(long value) {
    return value;
  }

  static long asInt(double value) {
    if (!(value > -0x1p63 && value < 0x1p63)) {
      throw Failures.overflow();
    }
    return (long) value;
  }

  static long asInt(BigDecimal value) {
    return EvaluationLimits.requireDigits(value).toBigInteger().longValueExact();
  }

  static long asInt(String text) {
    return (Long) TO_INT.apply(text);
  }

  static long asInt(Instant value) {
    return value.getEpochSecond();
  }

  static long asUint(long value) {
    if (value < 0) {
      throw Failures.overflow();
    }
    return value;
  }

  /** Uses the exact value, which for a large double differs from its shortest decimal form. */
  static Object asUint(double value) {
    if (!Double.isFinite(value)) {
      throw Failures.overflow();
    }
    return asUint(new BigDecimal(value));
  }

  static Object asUint(BigDecimal value) {
    BigInteger whole = EvaluationLimits.requireDigits(value).toBigInteger();
    if (value.signum() < 0 || whole.bitLength() > Long.SIZE) {
      throw Failures.overflow();
    }
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
  }

  static Object asUint(String text) {
    return asUint(new BigDecimal(asDecimal(text).toBigIntegerExact()));
  }

  static double asDouble(double value) {
    return value;
  }

  static double asDouble(String text) {
    return Spellings.current().toDouble(text);
  }

  static BigDecimal asDecimal(BigDecimal value) {
    return value;
  }

  static BigDecimal asDecimal(String text) {
    return Spellings.current().toDecimal(text);
  }

  static BigDecimal round(BigDecimal value, long scale, RoundingMode mode) {
    BigDecimal rounded = value.setScale(EvaluationLimits.requireScale(scale), mode);
    return EvaluationLimits.requireDigits(scale < 0 ? rounded.setScale(0) : rounded);
  }

  static boolean asBool(boolean value) {
    return value;
  }

  static boolean asBool(String text) {
    return Spellings.toBool(text);
  }

  static byte[] asBytes(byte[] value) {
    return value;
  }

  static byte[] asBytes(String text) {
    return Encodings.encode(text);
  }

  static UUID asUuid(UUID value) {
    return value;
  }

  static UUID asUuid(String text) {
    return Spellings.toUuid(text);
  }

  static String asString(Object value) {
    return value instanceof Duration duration
        ? Times.seconds(duration).stripTrailingZeros().toPlainString() + "s"
        : (String) TO_TEXT.apply(value);
  }
}
