package dev.weir.steps.expression;

import dev.weir.api.type.Row;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates one expression, on one thread, and never blocks. A failure is a record error, whose
 * public fields hold no values.
 */
public abstract class Evaluator implements Predicate<Row> {
  Evaluator() {}

  /** The result, as a plain value. */
  public abstract @Nullable Object evaluate(Row row);

  /** The result, which must be a bool. */
  @Override
  public abstract boolean test(Row row);
}
