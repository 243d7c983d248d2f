package dev.weir.steps;

import dev.weir.api.source.Meta;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.function.Supplier;

/** Builds a record of only these fields. Each expression sees the input, not other results. */
final class Select implements Action {
  private final List<Assignment> assignments;
  private final RowProjector.Factory projections;

  Select(List<Assignment> assignments) {
    this.assignments = assignments;
    this.projections =
        new RowProjector.Factory(
            assignments.stream().map(each -> each.value().expression()).toList(), this::plan);
  }

  @Override
  public Type.Struct check(Type.Struct input, StageProblems problems) {
    return new Type.Struct(
        assignments.stream().map(each -> each.typeIn(input, problems)).toList(), false);
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    return new Operation.Change(projections.create(meta));
  }

  @Override
  public boolean makesNewRows() {
    return projections.readsOnlyFields();
  }

  private RowLayout plan(FieldNames input) {
    RowLayout.Builder layout = new RowLayout.Builder();
    for (Assignment assignment : assignments) {
      boolean absent =
          assignment.value() instanceof FieldReference field && field.indexIn(input) < 0;
      layout.fill(absent ? RowLayout.NONE : layout.add(assignment.name(), RowLayout.NONE));
    }
    return layout.build();
  }
}
