package dev.weir.steps.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers of every class, through one evaluator, against {@link BigDecimal}. */
@Tag("exact-values")
final class MixedArithmeticTest {
  private static final int TRIES = 3_000;

  private final Random random = new Random(1_100);

  @ParameterizedTest
  @ValueSource(strings = {"+", "-", "*", "/", "%"})
  void aDecimalAndAnyNumberGiveTheExactResult(String operator) {
    Evaluator evaluator = Expressions.evaluator("a " + operator + " b");
    for (int i = 0; i < TRIES; i++) {
      Number a = i % 2 == 0 ? decimal() : number();
      Number b = i % 2 == 0 ? number() : decimal();
      if (exact(b).signum() != 0) {
        assertThat((BigDecimal) evaluator.evaluate(Row.of("a", a, "b", b)))
            .as("%s %s %s", a, operator, b)
            .isEqualByComparingTo(expected(exact(a), operator, exact(b)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"+", "-", "*"})
  void intsGiveTheExactResultOrFail(String operator) {
    Evaluator evaluator = Expressions.evaluator("(a " + operator + " b) + 0");
    for (int i = 0; i < TRIES; i++) {
      Row row = Row.of("a", whole(), "b", whole());
      BigInteger expected =
          expected(exact((Long) row.get("a")), operator, exact((Long) row.get("b"))).toBigInteger();
      if (expected.bitLength() < Long.SIZE) {
        assertThat(evaluator.evaluate(row)).isEqualTo(expected.longValue());
      } else {
        assertThat(Expressions.failureOf(() -> evaluator.evaluate(row)).descriptor())
            .isEqualTo(Errors.VALUE_INVALID);
      }
    }
  }

  @Test
  void aDecimalComparesWithAnyNumberByValue() {
    Evaluator evaluator = Expressions.evaluator("[a < b, a <= b, a == b, a != b, b <= a, b < a]");
    for (int i = 0; i < TRIES; i++) {
      Number b = number();
      BigDecimal a = i % 3 == 0 ? exact(b).setScale(exact(b).scale() + 2) : decimal();
      int order = a.compareTo(exact(b));
      assertThat(evaluator.evaluate(Row.of("a", a, "b", b)))
          .isEqualTo(List.of(order < 0, order <= 0, order == 0, order != 0, order >= 0, order > 0));
    }
  }

  @Test
  void anIntComparesExactlyWithTheDoubleNearestToIt() {
    Evaluator evaluator = Expressions.evaluator("[a < b, a == b, b < a]");
    for (int i = 0; i < TRIES; i++) {
      long a = i == 0 ? Long.MAX_VALUE : whole();
      int order = BigDecimal.valueOf(a).compareTo(new BigDecimal((double) a));
      assertThat(evaluator.evaluate(Row.of("a", a, "b", (double) a)))
          .isEqualTo(List.of(order < 0, order == 0, order > 0));
    }
  }

  @Test
  void oneSiteFollowsTheClassesOfEachRow() {
    Evaluator evaluator = Expressions.evaluator("v * 1000 / (n + 1)");
    assertThat(evaluator.evaluate(Row.of("v", 1L, "n", 2L))).isEqualTo(333L);
    assertThat(evaluator.evaluate(Row.of("v", 1.5, "n", 2L))).isEqualTo(500.0);
    assertThat(evaluator.evaluate(Row.of("v", 1L, "n", 3f))).isEqualTo(250.0);
    assertThat(evaluator.evaluate(Row.of("v", new BigDecimal("0.1"), "n", 7L)))
        .isEqualTo(new BigDecimal("12.5"));
  }

  private static BigDecimal expected(BigDecimal a, String operator, BigDecimal b) {
    return switch (operator) {
      case "+" -> a.add(b);
      case "-" -> a.subtract(b);
      case "*" -> a.multiply(b);
      case "%" -> a.remainder(b);
      default -> {
        try {
          yield a.divide(b);
        } catch (ArithmeticException _) {
          yield a.divide(b, MathContext.DECIMAL128);
        }
      }
    };
  }

  private static BigDecimal exact(Number number) {
    return new BigDecimal(number.toString());
  }

  private long whole() {
    return random.nextLong() >> random.nextInt(Long.SIZE);
  }

  private BigDecimal decimal() {
    return BigDecimal.valueOf(whole(), random.nextInt(-2, 20));
  }

  private Number number() {
    return switch (random.nextInt(6)) {
      case 0 -> Long.valueOf(whole());
      case 1 -> Long.valueOf(1L << random.nextInt(63));
      case 2 -> Double.valueOf(decimal().doubleValue());
      case 3 -> Float.valueOf(decimal().floatValue());
      case 4 -> BigInteger.valueOf(whole()).shiftLeft(40);
      default -> decimal();
    };
  }
}
