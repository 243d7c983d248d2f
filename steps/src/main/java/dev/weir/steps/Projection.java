package dev.weir.steps;

import dev.weir.api.chain.Chain;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.steps.expression.Evaluator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes a row of another: it copies fields by a {@link Layout}, and fills that layout's slots from
 * expressions. It belongs to one worker. {@link ProjectionClass} generates its subclasses.
 */
class Projection implements Chain.Transform<Row, Row> {
  final Evaluator[] evaluators;

  /** The evaluator at work, whose field a failure names. */
  int current;

  private final NamesCache<Layout> layouts;

  Projection(NamesCache<Layout> layouts, Evaluator[] evaluators) {
    this.layouts = layouts;
    this.evaluators = evaluators;
  }

  /** The operation of a step that only moves fields. */
  static Operation moving(Function<FieldNames, Layout> planner) {
    return new Operation.Change(new Projection(new NamesCache<>(0, planner), new Evaluator[0]));
  }

  @Override
  public final Row apply(Row row) {
    Layout layout = layouts.get(row.names());
    @Nullable Object[] values = layout.copy(row);
    try {
      compute(row, values, layout.slots());
    } catch (WeirException failure) {
      throw failure.with(ErrorField.FIELD, layout.names().asList().get(layout.slots()[current]));
    }
    return Row.wrap(layout.names(), values);
  }

  void compute(Row row, @Nullable Object[] values, int[] slots) {
    for (current = 0; current < evaluators.length; current++) {
      values[slots[current]] = evaluators[current].evaluate(row);
    }
  }
}
