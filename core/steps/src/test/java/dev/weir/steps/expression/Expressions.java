package dev.weir.steps.expression;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;

/** Short ways to run an expression in a test. */
final class Expressions {
  private Expressions() {}

  static Evaluator evaluator(String source) {
    return Expression.parse(source)
        .newEvaluator(
            () -> {
              throw new AssertionError("meta is not used");
            });
  }

  static Object evaluate(String source, Object... namesAndValues) {
    return evaluator(source).evaluate(Row.of(namesAndValues));
  }

  static WeirException failureOf(Runnable action) {
    return catchThrowableOfType(WeirException.class, action::run);
  }
}
