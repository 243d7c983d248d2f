package dev.weir.steps.expression;

import dev.weir.api.error.Errors;
import dev.weir.binding.conversion.ConversionErrors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** CEL's math extension, which also takes decimals here. */
final class MathFunctions {
  private MathFunctions() {}

  static Object greatest(Object numbers) {
    return extreme(numbers, 1);
  }

  static Object least(Object numbers) {
    return extreme(numbers, -1);
  }

  static long ceil(long value) {
    return value;
  }

  static double ceil(double value) {
    return Math.ceil(value);
  }

  static BigDecimal ceil(BigDecimal value) {
    return value.setScale(0, RoundingMode.CEILING);
  }

  static long floor(long value) {
    return value;
  }

  static double floor(double value) {
    return Math.floor(value);
  }

  static BigDecimal floor(BigDecimal value) {
    return value.setScale(0, RoundingMode.FLOOR);
  }

  static long round(long value) {
    return value;
  }

  /** Halves go away from zero. */
  static double round(double value) {
    double whole = trunc(value);
    return Math.abs(value - whole) >= 0.5 ? whole + Math.signum(value) : whole;
  }

  static BigDecimal round(BigDecimal value) {
    return value.setScale(0, RoundingMode.HALF_UP);
  }

  static long trunc(long value) {
    return value;
  }

  static double trunc(double value) {
    return (value < 0 ? Math.ceil(value) : Math.floor(value)) + 0.0;
  }

  static BigDecimal trunc(BigDecimal value) {
    return value.setScale(0, RoundingMode.DOWN);
  }

  static long abs(long value) {
    return Math.absExact(value);
  }

  static double abs(double value) {
    return Math.abs(value);
  }

  static BigDecimal abs(BigDecimal value) {
    return value.abs();
  }

  static long sign(long value) {
    return Long.signum(value);
  }

  static double sign(double value) {
    return Math.signum(value) + 0.0;
  }

  static BigDecimal sign(BigDecimal value) {
    return BigDecimal.valueOf(value.signum());
  }

  static double sqrt(double value) {
    return Math.sqrt(value);
  }

  static boolean isNaN(double value) {
    return Double.isNaN(value);
  }

  static boolean isInf(double value) {
    return Double.isInfinite(value);
  }

  static boolean isFinite(double value) {
    return Double.isFinite(value);
  }

  static long bitAnd(long left, long right) {
    return left & right;
  }

  static long bitOr(long left, long right) {
    return left | right;
  }

  static long bitXor(long left, long right) {
    return left ^ right;
  }

  static long bitNot(long value) {
    return ~value;
  }

  static long bitShiftLeft(long value, long bits) {
    return shiftsAllOut(bits) ? 0 : value << bits;
  }

  static long bitShiftRight(long value, long bits) {
    return shiftsAllOut(bits) ? 0 : value >>> bits;
  }

  private static boolean shiftsAllOut(long bits) {
    if (bits < 0) {
      throw ConversionErrors.invalid(bits, "a shift cannot be negative");
    }
    return bits >= Long.SIZE;
  }

  private static Number extreme(Object numbers, long order) {
    Number best = null;
    for (Object element : numbers instanceof List<?> list ? list : List.of(numbers)) {
      if (!(element instanceof Number number)) {
        throw Failures.expected("a number", element, null);
      }
      if (best == null || MixedNumbers.compare(number, best) == order) {
        best = number;
      }
    }
    if (best == null) {
      throw Errors.VALUE_INVALID.because("an empty list has no greatest or least element");
    }
    return best;
  }
}
