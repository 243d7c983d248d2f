package dev.weir.steps;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.engine.plan.Plan;
import dev.weir.yaml.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The steps of a pipeline file, and the {@code when} of each sink.
 *
 * @param conditions by the names of their sinks
 */
record Steps(List<Step> list, Map<String, SinkCondition> conditions) {
  /** Type-checks the steps in order, and returns the type of the records that reach the sinks. */
  Type.Struct check(Type.Struct input, Problems problems) {
    Type.Struct struct = input;
    for (Step step : list) {
      struct = step.check(struct, new StageProblems(step.name(), problems));
    }
    for (SinkCondition condition : conditions.values()) {
      condition.formula().checkCondition(struct, new StageProblems(Plan.ROUTE_STAGE, problems));
    }
    return struct;
  }

  List<UnseenField> unseenFields() {
    List<UnseenField> unseen = new ArrayList<>();
    list.forEach(step -> unseen.addAll(step.unseenFields()));
    conditions.forEach(
        (sink, when) ->
            unseen.addAll(UnseenField.among(sink, when.formula().uses().all().stream(), true)));
    return List.copyOf(unseen);
  }

  /**
   * As {@link #check}.
   *
   * @throws WeirException the first problem, with the others as suppressed exceptions
   */
  Type.Struct outputOf(Type.Struct input) {
    Problems problems = new Problems();
    Type.Struct output = check(input, problems);
    problems.throwIfAny();
    return output;
  }
}
