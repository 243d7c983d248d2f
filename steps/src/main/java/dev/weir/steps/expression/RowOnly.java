package dev.weir.steps.expression;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import java.util.function.Supplier;

/** For expressions that are given a {@link Row} and nothing beside it. */
public final class RowOnly {
  private RowOnly() {}

  /** Makes an evaluator for each thread. An expression that reads {@code meta} is refused. */
  public static Supplier<Evaluator> evaluators(Expression expression) {
    if (expression.root().withDescendants().anyMatch(Node.MetaField.class::isInstance)) {
      throw Errors.CONFIGURATION_INVALID
          .because("this expression sees the record's fields, and not meta")
          .with(ErrorField.REMEDY, "Put the value in a field with a set step, and name that here.");
    }
    return () ->
        expression.newEvaluator(
            () -> {
              throw new IllegalStateException("The expression does not read meta");
            });
  }
}
