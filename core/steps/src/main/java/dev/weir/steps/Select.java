package dev.weir.steps;

import dev.weir.api.source.Meta;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.Value;
import dev.weir.steps.expression.FusedExpressions;
import java.util.List;
import java.util.function.Supplier;

/** Builds a record of only these fields. Each expression sees the input, not other results. */
final class Select implements Action.Fusible {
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
  public FusedRow fuse(FusedExpressions code, FusedRow input) {
    List<Value> values =
        assignments.stream()
            .filter(each -> !isAbsent(each, input.names()))
            .map(each -> each.value().valueIn(code, input))
            .toList();
    return FusedRow.of(plan(input.names()).names(), values);
  }

  private RowLayout plan(FieldNames input) {
    RowLayout.Builder layout = new RowLayout.Builder();
    for (Assignment assignment : assignments) {
      layout.fill(
          isAbsent(assignment, input)
              ? RowLayout.NONE
              : layout.add(assignment.name(), RowLayout.NONE));
    }
    return layout.build();
  }

  private static boolean isAbsent(Assignment assignment, FieldNames input) {
    return assignment.value() instanceof FieldReference field && field.indexIn(input) < 0;
  }
}
