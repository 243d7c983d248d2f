package dev.weir.steps;

import dev.weir.api.source.Meta;
import dev.weir.binding.fused.FusedMethod;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.FusedStep;
import dev.weir.steps.expression.FieldUse;
import dev.weir.steps.expression.FusedExpressions;
import java.lang.invoke.MethodHandles;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One worker's step, as a part of a fused method. */
record FusedAction(Step step, Action.Fusible action, Supplier<Meta> meta) implements FusedStep {

  @Override
  public FusedRow emit(FusedMethod method, FusedRow input) {
    for (FieldReference field : step.required()) {
      method.refuseIf(input.valueAt(field.indexIn(input.names())).isNull());
    }
    return action.fuse(new FusedExpressions(method, meta, step.name()), input);
  }

  @Override
  public Stream<String> fieldNames() {
    return Stream.concat(
            step.reads().stream().map(FieldUse::name), action.targets().map(FieldReference::name))
        .flatMap(FieldReference::namesAffecting);
  }

  @Override
  public MethodHandles.Lookup lookup() {
    return FusedExpressions.lookup();
  }
}
