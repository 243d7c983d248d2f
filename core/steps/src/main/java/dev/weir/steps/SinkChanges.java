package dev.weir.steps;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.ChangeCondition;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.steps.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies a file's steps and one sink's {@code when} to changes that carry no record, such as
 * deletes. Filters choose by table and operation, and {@code rename} and {@code cast} apply to the
 * key.
 */
final class SinkChanges implements ChangeCondition<Row> {
  private final @Nullable SinkCondition when;
  private final List<Expression> conditions = new ArrayList<>();
  private final List<Chain.Transform<Row, Row>> keySteps = new ArrayList<>();

  /** The metadata that a condition is tested against: only the table and the operation. */
  private record Kind(Lane lane, long offset, Change change) implements Meta {}

  SinkChanges(List<Step> steps, @Nullable SinkCondition when) {
    this.when = when;
    for (Step step : steps) {
      Action action = step.action();
      if (action instanceof Condition.Filter filter) {
        conditions.add(filter.formula().expression().withoutRecord());
      } else if (action instanceof Rename || action instanceof Cast) {
        keySteps.add(((Operation.Change) action.newOperation(Action.NO_META)).transform());
      }
    }
    if (when != null) {
      conditions.add(when.formula().expression().withoutRecord());
    }
  }

  @Override
  public boolean mayTake(String table, Change.Operation operation) {
    Meta kind = new Kind(new Lane(table, ""), 0, new Change(operation, table, Row.of(), 0));
    return conditions.stream().allMatch(condition -> mayHold(condition, kind));
  }

  // Synchronized because the steps' functions are not thread-safe.
  @Override
  public synchronized Row keyOf(Row sourceKey) {
    Row key = sourceKey;
    try {
      for (Chain.Transform<Row, Row> step : keySteps) {
        key = step.apply(key);
      }
    } catch (Exception e) {
      throw Errors.INTERNAL_FAILURE.wrap(e);
    }
    return key;
  }

  @Override
  public boolean test(Row row) {
    return when == null || when.test(row);
  }

  private static boolean mayHold(Expression condition, Meta kind) {
    try {
      return condition.newEvaluator(() -> kind).test(Row.of());
    } catch (WeirException _) {
      // Let the rows through: they then fail in the step itself, which reports the reason.
      return true;
    }
  }
}
