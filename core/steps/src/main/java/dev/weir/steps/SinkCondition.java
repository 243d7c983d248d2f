package dev.weir.steps;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.WorkerContext;
import dev.weir.api.type.Row;
import dev.weir.steps.expression.Evaluator;
import java.util.function.Predicate;

/** A sink's {@code when}. All workers share this predicate, but each has its own evaluator. */
final class SinkCondition implements Predicate<Row> {
  private final Formula formula;

  @SuppressWarnings("ThreadLocalUsage") // One for each sink; its values end with the workers.
  private final ThreadLocal<Evaluator> evaluators = new ThreadLocal<>();

  SinkCondition(Formula formula) {
    this.formula = formula;
  }

  Formula formula() {
    return formula;
  }

  /** Called by each worker as it builds its chain, which is before it has any record. */
  void bindTo(WorkerContext context) {
    evaluators.set(formula.expression().newEvaluator(context::meta));
  }

  @Override
  public boolean test(Row row) {
    return requireNonNull(evaluators.get()).test(row);
  }
}
