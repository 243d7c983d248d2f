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
 * Makes a row of another: it copies fields by a {@link Layout}, and fills that layout's slots from
 * expressions. It belongs to one worker.
 */
final class Projection implements Chain.Transform<Row, Row> {
  private final NamesCache<Layout> layouts;
  private final EvaluatorGroup[] groups;
  private final @Nullable EvaluatorGroup onlyGroup;

  private Projection(NamesCache<Layout> layouts, EvaluatorGroup[] groups) {
    this.layouts = layouts;
    this.groups = groups;
    this.onlyGroup = groups.length == 1 ? groups[0] : null;
  }

  /** What the workers' projections of one step share. Thread-safe. */
  static final class Design {
    private final List<Expression> expressions;
    private final Function<FieldNames, Layout> planner;
    private @Nullable Function<Supplier<Meta>, EvaluatorGroup[]> compiled;

    /** {@code planner} gives a slot for each expression, in their order. */
    Design(List<Expression> expressions, Function<FieldNames, Layout> planner) {
      this.expressions = expressions;
      this.planner = planner;
    }

    boolean readsOnlyFields() {
      return expressions.stream().allMatch(Expression::readsOnlyFields);
    }

    synchronized Projection instantiate(Supplier<Meta> meta) {
      if (compiled == null) {
        compiled = EvaluatorGroup.compile(expressions);
      }
      return new Projection(new NamesCache<>(expressions.size(), planner), compiled.apply(meta));
    }
  }

  /** The operation of a step that only moves fields. */
  static Operation moving(Function<FieldNames, Layout> planner) {
    return new Operation.Change(
        new Projection(new NamesCache<>(0, planner), new EvaluatorGroup[0]));
  }

  @Override
  public Row apply(Row row) {
    Layout layout = layouts.get(row.names());
    if (onlyGroup != null && layout.isAllSlots()) {
      return Row.wrap(layout.names(), evaluate(onlyGroup, row, layout, 0));
    }
    @Nullable Object[] values = layout.copy(row);
    int[] slots = layout.slots();
    int next = 0;
    for (EvaluatorGroup group : groups) {
      for (Object result : evaluate(group, row, layout, next)) {
        int slot = slots[next++];
        if (slot != Layout.NONE) {
          values[slot] = result;
        }
      }
    }
    return Row.wrap(layout.names(), values);
  }

  private static @Nullable Object[] evaluate(
      EvaluatorGroup group, Row row, Layout layout, int firstSlot) {
    try {
      return group.evaluate(row);
    } catch (WeirException failure) {
      int slot = layout.slots()[firstSlot + group.failed()];
      throw failure.with(ErrorField.FIELD, layout.names().asList().get(slot));
    }
  }
}
