package dev.weir.steps;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.chain.FusibleChain;
import dev.weir.steps.expression.FieldUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An action, with the settings that every step has.
 *
 * @param optional the fields that a schema may lack
 * @param reads every field that the step reads
 */
record Step(
    String name,
    StepKind kind,
    @Nullable ErrorPolicy onError,
    List<FieldReference> required,
    List<FieldReference> optional,
    List<FieldUse> reads,
    Action action) {
  /** As {@link Action#check}. */
  Type.Struct check(Type.Struct input, StageProblems problems) {
    StructDraft draft = new StructDraft(input);
    for (FieldReference field : optional) {
      if (!input.open() && field.indexIn(input, problems) < 0) {
        draft.put(-1, ValueSource.anything(field.name()));
      }
    }
    Type.Struct completed = draft.build();
    required.forEach(field -> field.typeIn(completed, problems));
    return action.check(completed, problems);
  }

  List<UnseenField> unseenFields() {
    FieldNames expected = FieldNames.of(optional.stream().map(FieldReference::name).toList());
    return UnseenField.among(
        name,
        reads.stream().filter(use -> expected.allBoundTo(use.path()).length == 0),
        action instanceof Condition || kind == StepKind.SET || kind == StepKind.SELECT);
  }

  /** Adds this step to one worker's chain. */
  Chain<Row> addTo(Chain<Row> chain, WorkerContext context, @Nullable ErrorPolicy defaultPolicy) {
    ErrorPolicy policy =
        requireNonNullElse(onError, requireNonNullElse(defaultPolicy, ErrorPolicy.TO_ERROR));
    Chain<Row> longer = action.newOperation(context::meta).addTo(chain, policy).named(name);
    if (action instanceof Explode explode && !explode.list().filledIn()) {
      longer = longer.describedAs("explode " + explode.list().name());
    }
    if (!required.isEmpty()) {
      longer = longer.requiring(new RequiredFields(required));
    }
    return action instanceof Action.Fusible fusible && longer instanceof FusibleChain<Row> engines
        ? engines.fusedAs(new FusedAction(this, fusible, context::meta))
        : longer;
  }
}
