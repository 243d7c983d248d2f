package dev.weir.steps.expression;

import java.math.BigDecimal;
import java.math.MathContext;

/** The arithmetic operators. An {@link ArithmeticException} becomes a record error. */
final class Arithmetic {
  private Arithmetic() {}

  static long add(long left, long right) {
    return Math.addExact(left, right);
  }

  static double add(double left, double right) {
    return checked(left + right, left, right);
  }

  static BigDecimal add(BigDecimal left, BigDecimal right) {
    return EvaluationLimits.requireDigits(left.add(right));
  }

  static long subtract(long left, long right) {
    return Math.subtractExact(left, right);
  }

  static double subtract(double left, double right) {
    return checked(left - right, left, right);
  }

  static BigDecimal subtract(BigDecimal left, BigDecimal right) {
    return EvaluationLimits.requireDigits(left.subtract(right));
  }

  static long multiply(long left, long right) {
    return Math.multiplyExact(left, right);
  }

  static double multiply(double left, double right) {
    return checked(left * right, left, right);
  }

  static BigDecimal multiply(BigDecimal left, BigDecimal right) {
    return EvaluationLimits.requireDigits(left.multiply(right));
  }

  static long divide(long left, long right) {
    requireDivisor(right != 0);
    return Math.divideExact(left, right);
  }

  /** As in CEL, dividing by zero gives an infinity or NaN. */
  static double divide(double left, double right) {
    return right == 0 ? left / right : checked(left / right, left, right);
  }

  /** Exact if the quotient has a finite decimal expansion, and otherwise rounded to 34 digits. */
  static BigDecimal divide(BigDecimal left, BigDecimal right) {
    requireDivisor(right.signum() != 0);
    // No finite quotient has more digits than this.
    MathContext enough = new MathContext(left.precision() + 4 * right.precision());
    BigDecimal quotient = left.divide(right, enough);
    if (quotient.multiply(right).compareTo(left) != 0) {
      quotient = left.divide(right, MathContext.DECIMAL128);
    }
    return EvaluationLimits.requireDigits(quotient).setScale(Math.max(quotient.scale(), 0));
  }

  static long remainder(long left, long right) {
    requireDivisor(right != 0);
    return left % right;
  }

  static double remainder(double left, double right) {
    return left % right;
  }

  static BigDecimal remainder(BigDecimal left, BigDecimal right) {
    requireDivisor(right.signum() != 0);
    return EvaluationLimits.requireDigits(left).remainder(EvaluationLimits.requireDigits(right));
  }

  static long negate(long value) {
    return Math.negateExact(value);
  }

  static double negate(double value) {
    return -value;
  }

  static BigDecimal negate(BigDecimal value) {
    return value.negate();
  }

  private static double checked(double result, double left, double right) {
    if (Double.isInfinite(result) && Double.isFinite(left) && Double.isFinite(right)) {
      throw Failures.overflow();
    }
    return result;
  }

  private static void requireDivisor(boolean isNotZero) {
    if (!isNotZero) {
      throw ExpressionErrors.DIVISION_BY_ZERO.because("division by zero");
    }
  }
}
