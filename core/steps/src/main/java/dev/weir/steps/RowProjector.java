package dev.weir.steps;

import dev.weir.api.chain.Chain;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.steps.expression.EvaluatorGroup;
import dev.weir.steps.expression.Expression;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds an output row from an input row: it copies fields as a {@link RowLayout} says, and
 * evaluates expressions for the layout's slots. Each worker has its own.
 */
final class RowProjector implements Chain.Transform<Row, Row> {
  private final NamesCache<RowLayout> layouts;
  private final EvaluatorGroup[] groups;
  private final @Nullable EvaluatorGroup onlyGroup;

  private RowProjector(NamesCache<RowLayout> layouts, EvaluatorGroup[] groups) {
    this.layouts = layouts;
    this.groups = groups;
    this.onlyGroup = groups.length == 1 ? groups[0] : null;
  }

  /** Compiles a step's expressions once, and creates each worker's projection. Thread-safe. */
  static final class Factory {
    private final List<Expression> expressions;
    private final Function<FieldNames, RowLayout> planner;
    private @Nullable Function<Supplier<Meta>, EvaluatorGroup[]> compiled;

    /** {@code planner} gives a slot for each expression, in their order. */
    Factory(List<Expression> expressions, Function<FieldNames, RowLayout> planner) {
      this.expressions = expressions;
      this.planner = planner;
    }

    synchronized RowProjector create(Supplier<Meta> meta) {
      if (compiled == null) {
        compiled = EvaluatorGroup.compile(expressions);
      }
      return new RowProjector(new NamesCache<>(expressions.size(), planner), compiled.apply(meta));
    }
  }

  /** The operation of a step that only moves fields. */
  static Operation moving(Function<FieldNames, RowLayout> planner) {
    return new Operation.Change(
        new RowProjector(new NamesCache<>(0, planner), new EvaluatorGroup[0]));
  }

  @Override
  public Row apply(Row row) {
    RowLayout layout = layouts.get(row.names());
    if (onlyGroup != null && layout.isAllSlots()) {
      return Row.wrap(layout.names(), evaluate(onlyGroup, row, layout, 0));
    }
    @Nullable Object[] values = layout.copy(row);
    int[] slots = layout.slots();
    int next = 0;
    for (EvaluatorGroup group : groups) {
      for (Object result : evaluate(group, row, layout, next)) {
        int slot = slots[next++];
        if (slot != RowLayout.NONE) {
          values[slot] = result;
        }
      }
    }
    return Row.wrap(layout.names(), values);
  }

  private static @Nullable Object[] evaluate(
      EvaluatorGroup group, Row row, RowLayout layout, int firstSlot) {
    try {
      return group.evaluate(row);
    } catch (WeirException failure) {
      int slot = layout.slots()[firstSlot + group.failed()];
      throw failure.with(ErrorField.FIELD, layout.names().asList().get(slot));
    }
  }
}
