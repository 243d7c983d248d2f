package dev.weir.simulation;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.report.StageCounts;
import dev.weir.engine.plan.Plan;
import dev.weir.simulation.GeneratedPipeline.Condition;
import dev.weir.simulation.GeneratedPipeline.Flaw;
import dev.weir.simulation.GeneratedPipeline.Operator;
import dev.weir.simulation.GeneratedPipeline.Step;
import dev.weir.simulation.GeneratedPipeline.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the manual says must become of one payload, or of one error record that is replayed. */
final class Expectation {
  private static final StageCounts PASSED = new StageCounts(1, 0, 0, 0, 0);
  private static final StageCounts FILTERED = new StageCounts(0, 1, 0, 0, 0);
  private static final StageCounts SKIPPED = new StageCounts(0, 0, 1, 0, 0);
  private static final StageCounts SENT_TO_ERROR = new StageCounts(0, 0, 0, 1, 0);

  /**
   * In order. A record that meets the policy {@code fail} counts as an error record, which it
   * becomes once the policy is relaxed.
   */
  final List<Outcome> outcomes = new ArrayList<>();

  final Map<String, StageCounts> counts = new HashMap<>();

  /** The stages at which a record meets the policy {@code fail}. */
  final Set<String> stops = new HashSet<>();

  private final GeneratedPipeline pipeline;
  private final List<Target> targets;
  private final ErrorPolicy usualForOwnCode;

  /**
   * @param targets those that take the payload's table
   * @param usualForOwnCode the policy of steps where none is set
   */
  Expectation(GeneratedPipeline pipeline, List<Target> targets, ErrorPolicy usualForOwnCode) {
    this.pipeline = pipeline;
    this.targets = targets;
    this.usualForOwnCode = usualForOwnCode;
  }

  Expectation(GeneratedPipeline pipeline) {
    this(pipeline, pipeline.targets(), ErrorPolicy.FAIL);
  }

  /** Adds the outcomes of a payload. Null is a tombstone. */
  Expectation read(@Nullable String payload) {
    if (payload == null) {
      count(Plan.DECODE_STAGE, FILTERED);
    } else if (isReadable(IdFormat.idOf(payload))) {
      IdFormat.recordsOf(payload).forEach(this::decode);
    }
    return this;
  }

  /** Only the record that has failed goes on, and from a sink's rejection only to that sink. */
  Expectation replay(Outcome error, String payload) {
    List<String> steps = pipeline.steps().stream().map(Step::name).toList();
    if (error.id().equals(error.payload())) {
      read(payload);
    } else if (error.stage().equals(Plan.DECODE_STAGE)) {
      decode(error.id());
    } else if (steps.contains(error.stage())) {
      enter(steps.indexOf(error.stage()), error.id());
    } else if (error.stage().equals(Plan.ROUTE_STAGE)) {
      route(error.id());
    } else {
      targets.stream()
          .filter(target -> target.name().equals(error.stage()))
          .forEach(target -> write(target, error.id()));
    }
    return this;
  }

  List<Outcome> rows() {
    return outcomes.stream().filter(outcome -> !outcome.isError()).toList();
  }

  List<Outcome> errors() {
    return outcomes.stream().filter(Outcome::isError).toList();
  }

  /** Whether a record fails at such a stage, whatever the policy. */
  boolean failsAt(Predicate<String> stages) {
    return counts.entrySet().stream()
        .anyMatch(
            stage ->
                stages.test(stage.getKey())
                    && stage.getValue().skipped() + stage.getValue().sentToError() > 0);
  }

  /**
   * The furthest stage that its records reach: decoding is 0, then each step, routing, and all
   * sinks.
   */
  int lastStage() {
    List<String> stages = new ArrayList<>(List.of(Plan.DECODE_STAGE));
    pipeline.steps().forEach(step -> stages.add(step.name()));
    stages.add(Plan.ROUTE_STAGE);
    return counts.keySet().stream()
        .mapToInt(stage -> stages.contains(stage) ? stages.indexOf(stage) : stages.size())
        .max()
        .orElse(0);
  }

  private void decode(String id) {
    if (isReadable(id)) {
      count(Plan.DECODE_STAGE, PASSED);
      enter(0, id);
    }
  }

  private boolean isReadable(String id) {
    boolean fails = pipeline.fails(Flaw.UNREADABLE, Plan.DECODE_STAGE, id);
    if (fails) {
      fail(Plan.DECODE_STAGE, id, pipeline.decodePolicy(), ErrorPolicy.TO_ERROR);
    }
    return !fails;
  }

  private void enter(int index, String id) {
    if (index == pipeline.steps().size()) {
      route(id);
      return;
    }
    Step step = pipeline.steps().get(index);
    if (step.guarded() && pipeline.fails(Flaw.LACKS_FIELD, step.name(), id)) {
      fail(step.name(), id, ErrorPolicy.TO_ERROR, ErrorPolicy.TO_ERROR);
    } else if (mayFail(step.operator()) && pipeline.fails(Flaw.INVALID, step.name(), id)) {
      fail(step.name(), id, step.policy(), usualForOwnCode);
    } else {
      List<String> outputs = outputsOf(step, id);
      boolean emits =
          step.operator() == Operator.HOLD
              || step.operator() == Operator.ACCUMULATE
              || !outputs.contains(id);
      count(
          step.name(),
          outputs.isEmpty() ? FILTERED : new StageCounts(1, 0, 0, 0, emits ? outputs.size() : 0));
      outputs.forEach(output -> enter(index + 1, output));
    }
  }

  private static boolean mayFail(Operator operator) {
    return operator == Operator.TRY_MAP
        || operator == Operator.TRY_FILTER
        || operator == Operator.TRY_FLAT_MAP;
  }

  private List<String> outputsOf(Step step, String id) {
    return switch (step.operator()) {
      case MAP, INSPECT, REMEMBER, TRY_MAP, HOLD, ACCUMULATE, DEDUPE -> List.of(id);
      case FILTER, TRY_FILTER -> pipeline.isUnwanted(step.name(), id) ? List.of() : List.of(id);
      case FLAT_MAP, TRY_FLAT_MAP -> pipeline.childrenOf(step, id);
    };
  }

  private void route(String id) {
    List<Target> matching = new ArrayList<>();
    for (Target target : targets) {
      if (target.condition() == Condition.MAY_FAIL
          && pipeline.fails(Flaw.BREAKS_CONDITION, target.name(), id)) {
        fail(Plan.ROUTE_STAGE, id, target.policy(), ErrorPolicy.TO_ERROR);
        return;
      }
      if (target.condition() == Condition.NONE || !pipeline.isUnwanted(target.name(), id)) {
        matching.add(target);
      }
    }
    if (targets.size() != 1 || targets.getFirst().condition() != Condition.NONE) {
      count(Plan.ROUTE_STAGE, matching.isEmpty() ? FILTERED : PASSED);
    }
    matching.forEach(target -> write(target, id));
  }

  private void write(Target target, String id) {
    boolean doesNotFit = pipeline.isTooBig(id) && pipeline.fixedQuarters() == 0;
    boolean takesAll = target.storage() == GeneratedPipeline.Storage.REPLY;
    if (!takesAll && (doesNotFit || pipeline.fails(Flaw.REJECTED, target.name(), id))) {
      fail(target.name(), id, target.policy(), ErrorPolicy.TO_ERROR);
    } else {
      count(target.name(), PASSED);
      outcomes.add(Outcome.row(target.name(), id));
    }
  }

  private void fail(String stage, String id, @Nullable ErrorPolicy own, ErrorPolicy usual) {
    ErrorPolicy policy =
        own != null ? own : Objects.requireNonNullElse(pipeline.defaultPolicy(), usual);
    if (policy == ErrorPolicy.SKIP) {
      count(stage, SKIPPED);
      return;
    }
    count(stage, SENT_TO_ERROR);
    outcomes.add(Outcome.error(stage, id));
    if (policy == ErrorPolicy.FAIL) {
      stops.add(stage);
    }
  }

  private void count(String stage, StageCounts more) {
    counts.merge(stage, more, StageCounts::plus);
  }
}
