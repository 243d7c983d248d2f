package dev.weir.steps.expression;

import java.math.BigDecimal;

/** Compares and converts numbers whose class is known only at run time, as in a list. */
final class MixedNumbers {
  private MixedNumbers() {}

  /** As {@link Comparisons#compare(double, double)}. */
  static long compare(Number left, Number right) {
    if (isFloating(left) && right instanceof Long whole) {
      return Comparisons.compare(left.doubleValue(), whole.longValue());
    }
    if (left instanceof Long whole && isFloating(right)) {
      return Comparisons.compare(whole.longValue(), right.doubleValue());
    }
    if (left instanceof Long whole && right instanceof Long other) {
      return whole.compareTo(other);
    }
    if ((isFloating(left) && isFloating(right)) || !isFinite(left) || !isFinite(right)) {
      return Comparisons.compare(left.doubleValue(), right.doubleValue());
    }
    return exact(left).compareTo(exact(right));
  }

  static boolean isFinite(Number number) {
    return !isFloating(number) || Double.isFinite(number.doubleValue());
  }

  /** Converts a finite number. A float becomes its shortest decimal form. */
  static BigDecimal exact(Number number) {
    return number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString());
  }

  private static boolean isFloating(Number number) {
    return number instanceof Double || number instanceof Float;
  }
}
