package dev.weir.steps;

import dev.weir.api.source.Meta;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.function.Supplier;

/** Makes a record of just these fields. Each of them sees the input alone. */
final class Select implements Action {
  private final List<Assignment> assignments;
  private final Projection.Design projections;

  Select(List<Assignment> assignments) {
    this.assignments = assignments;
    this.projections =
        new Projection.Design(
            assignments.stream().map(each -> each.value().expression()).toList(), this::plan);
  }

  @Override
  public Type.Struct check(Type.Struct input, Findings findings) {
    return new Type.Struct(
        assignments.stream().map(each -> each.typeIn(input, findings)).toList(), false);
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    return new Operation.Change(projections.instantiate(meta));
  }

  @Override
  public boolean makesNewRows() {
    return projections.readsOnlyFields();
  }

  private Layout plan(FieldNames input) {
    Layout.Builder layout = new Layout.Builder();
    for (Assignment assignment : assignments) {
      boolean absent =
          assignment.value() instanceof FieldReference field && field.indexIn(input) < 0;
      layout.fill(absent ? Layout.NONE : layout.add(assignment.name(), Layout.NONE));
    }
    return layout.build();
  }
}
