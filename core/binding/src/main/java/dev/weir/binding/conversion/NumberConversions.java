package dev.weir.binding.conversion;

import static dev.weir.api.type.Type.Simple.FLOAT32;
import static dev.weir.api.type.Type.Simple.FLOAT64;

import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Conversions among numbers. Only a conversion to a float may round. */
public final class NumberConversions {
  /** The type of a {@code BigInteger}. It holds every number of {@link #MAX_DIGITS} digits. */
  public static final Type.Int BIG_INTEGER = new Type.Int(4096, true);

  /** The most digits that a number may have, also after its exponent is expanded. */
  static final int MAX_DIGITS = 1_000;

  /** A {@code long} holds every number of this many digits. */
  private static final int LONG_DIGITS = 18;

  private NumberConversions() {}

  /** Whether {@code outer} holds every value of {@code inner}. */
  public static boolean holds(Type.Int outer, Type.Int inner) {
    return (outer.signed() || !inner.signed()) && magnitudeBits(outer) >= magnitudeBits(inner);
  }

  /** The least {@code long} that the type holds. */
  public static long least(Type.Int type) {
    return type.signed() ? ~greatest(type) : 0;
  }

  /** The greatest {@code long} that the type holds. */
  public static long greatest(Type.Int type) {
    return (1L << Math.min(magnitudeBits(type), Long.SIZE - 1)) - 1;
  }

  /** The bounds are those of {@code type}, passed separately so that the JIT sees constants. */
  public static long inRange(long value, long least, long greatest, Type type) {
    if (value < least || value > greatest) {
      throw ConversionErrors.outOfRange(value, type);
    }
    return value;
  }

  public static float toFloat32(double value) {
    float rounded = (float) value;
    if (Float.isInfinite(rounded) && !Double.isInfinite(value)) {
      throw ConversionErrors.outOfRange(value, FLOAT32);
    }
    return rounded;
  }

  /** For an integer or a decimal. */
  static float nearestFloat32(Number value) {
    float rounded = value.floatValue();
    if (Float.isInfinite(rounded)) {
      throw ConversionErrors.outOfRange(value, FLOAT32);
    }
    return rounded;
  }

  /** For an integer or a decimal. */
  static double nearestFloat64(Number value) {
    double rounded = value.doubleValue();
    if (Double.isInfinite(rounded)) {
      throw ConversionErrors.outOfRange(value, FLOAT64);
    }
    return rounded;
  }

  /** Converts a float by its shortest decimal form, so that 0.1 is exactly one tenth. */
  static BigDecimal shortestDecimal(Number floating, Type to) {
    if (!Double.isFinite(floating.doubleValue())) {
      throw ConversionErrors.outOfRange(floating, to);
    }
    return new BigDecimal(floating.toString());
  }

  static Object toInteger(BigInteger value, Type.Int to) {
    if (value.bitLength() > magnitudeBits(to) || (value.signum() < 0 && !to.signed())) {
      throw ConversionErrors.outOfRange(value, to);
    }
    return to.valueClass() == Long.class ? (Object) value.longValue() : value;
  }

  static Object toInteger(BigDecimal value, Type.Int to) {
    // A digit takes more than three bits. This rough bound only avoids expanding a huge exponent.
    if (value.signum() != 0 && wholeDigits(value) > to.bits() / 3 + 1) {
      throw ConversionErrors.outOfRange(value, to);
    }
    BigDecimal whole = withScale(value, 0, to);
    if (whole.precision() <= LONG_DIGITS && to.valueClass() == Long.class) {
      return inRange(whole.longValue(), least(to), greatest(to), to);
    }
    return toInteger(whole.toBigInteger(), to);
  }

  static BigDecimal toDecimal(BigDecimal value, Type.Decimal to) {
    if (value.signum() != 0 && wholeDigits(value) > to.precision() - to.scale()) {
      throw ConversionErrors.outOfRange(value, to);
    }
    return withScale(value, to.scale(), to);
  }

  /** Refuses a number that would have more than {@link #MAX_DIGITS} digits without its exponent. */
  static BigDecimal ofUsableSize(BigDecimal value) {
    if (value.scale() > MAX_DIGITS
        || !isOfUsableSize(value.unscaledValue())
        || wholeDigits(value) > MAX_DIGITS) {
      throw ConversionErrors.invalid(value, "the number has more than " + MAX_DIGITS + " digits");
    }
    return value;
  }

  static boolean isOfUsableSize(BigInteger value) {
    return value.bitLength() < BIG_INTEGER.bits();
  }

  private static BigDecimal withScale(BigDecimal value, int scale, Type to) {
    if (value.scale() == scale) {
      return value;
    }
    if (value.signum() == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    if (value.scale() >= 0 && value.scale() < scale) {
      return value.setScale(scale);
    }
    // A smaller value would lose every digit, and scaling 1e-999999999 would take for ever.
    if (wholeDigits(value) > -scale) {
      BigDecimal scaled = value.setScale(scale, RoundingMode.DOWN);
      if (scaled.compareTo(value) == 0) {
        return scaled;
      }
    }
    throw ConversionErrors.tooPrecise(value, to, "round");
  }

  private static long wholeDigits(BigDecimal value) {
    return (long) value.precision() - value.scale();
  }

  private static int magnitudeBits(Type.Int type) {
    return type.signed() ? type.bits() - 1 : type.bits();
  }
}
