package dev.weir.binding.conversion;

import static dev.weir.api.type.Type.Simple.FLOAT32;

import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Conversions among numbers. Only those into a float round. */
public final class Numbers {
  /** The type of a {@code BigInteger}. It holds every number of {@link #MAX_DIGITS} digits. */
  public static final Type.Int BIG_INTEGER = new Type.Int(4096, true);

  /** The longest number that is read from text, or that an exponent is written out to. */
  static final int MAX_DIGITS = 1_000;

  private Numbers() {}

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

  /** The bounds are those of {@code type}, passed apart so that they are constants. */
  public static long inRange(long value, long least, long greatest, Type type) {
    if (value < least || value > greatest) {
      throw Refusals.outOfRange(value, type);
    }
    return value;
  }

  public static float toFloat32(double value) {
    float rounded = (float) value;
    if (Float.isInfinite(rounded) && !Double.isInfinite(value)) {
      throw Refusals.outOfRange(value, FLOAT32);
    }
    return rounded;
  }

  /** The float of type {@code to} that is nearest to an integer or a decimal. */
  static Object toFloat(Number value, Type to) {
    if (to == FLOAT32) {
      return finite(value.floatValue(), value, to);
    }
    return finite(value.doubleValue(), value, to);
  }

  static Number finite(Number rounded, Object original, Type to) {
    if (Double.isInfinite(rounded.doubleValue())) {
      throw Refusals.outOfRange(original, to);
    }
    return rounded;
  }

  /** A float by its shortest decimal form: 0.1 is one tenth. */
  static BigDecimal shortestDecimal(Number floating, Type to) {
    if (!Double.isFinite(floating.doubleValue())) {
      throw Refusals.outOfRange(floating, to);
    }
    return new BigDecimal(floating.toString());
  }

  static Object toInteger(BigInteger value, Type.Int to) {
    if (value.bitLength() > magnitudeBits(to) || (value.signum() < 0 && !to.signed())) {
      throw Refusals.outOfRange(value, to);
    }
    return to.valueClass() == Long.class ? (Object) value.longValue() : value;
  }

  static Object toInteger(BigDecimal value, Type.Int to) {
    // A digit takes more than three bits. This bound only keeps an exponent from being written out.
    if (value.signum() != 0 && wholeDigits(value) > to.bits() / 3 + 1) {
      throw Refusals.outOfRange(value, to);
    }
    return toInteger(withScale(value, 0, to).toBigInteger(), to);
  }

  static BigDecimal toDecimal(BigDecimal value, Type.Decimal to) {
    if (value.signum() != 0 && wholeDigits(value) > to.precision() - to.scale()) {
      throw Refusals.outOfRange(value, to);
    }
    return withScale(value, to.scale(), to);
  }

  /** Refuses a number that would be absurdly long without its exponent. */
  static BigDecimal ofUsableSize(BigDecimal value) {
    if (value.scale() > MAX_DIGITS
        || !isOfUsableSize(value.unscaledValue())
        || wholeDigits(value) > MAX_DIGITS) {
      throw Refusals.invalid(value, "the number has more than " + MAX_DIGITS + " digits");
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
    // Otherwise every digit would be cut off, after a division that a tiny exponent makes endless.
    if (wholeDigits(value) > -scale) {
      BigDecimal scaled = value.setScale(scale, RoundingMode.DOWN);
      if (scaled.compareTo(value) == 0) {
        return scaled;
      }
    }
    throw Refusals.tooPrecise(value, to, "round");
  }

  private static long wholeDigits(BigDecimal value) {
    return (long) value.precision() - value.scale();
  }

  private static int magnitudeBits(Type.Int type) {
    return type.signed() ? type.bits() - 1 : type.bits();
  }
}
