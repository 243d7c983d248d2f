package dev.weir.steps;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.engine.plan.Plan;
import dev.weir.yaml.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * All that a file does to records between its source and its sinks.
 *
 * @param conditions by the names of their sinks
 */
record Steps(List<Step> list, Map<String, SinkCondition> conditions) {
  /** Follows a struct through the steps, and returns that of the sinks' records. */
  Type.Struct check(Type.Struct input, Problems problems) {
    Type.Struct struct = input;
    for (Step step : list) {
      struct = step.check(struct, new Findings(step.name(), problems));
    }
    for (SinkCondition condition : conditions.values()) {
      condition.formula().checkCondition(struct, new Findings(Plan.ROUTE_STAGE, problems));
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
