package dev.weir.testkit.simulation;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.report.StageCounts;
import dev.weir.testkit.simulation.GeneratedPipeline.Kind;
import dev.weir.testkit.simulation.GeneratedPipeline.Step;
import dev.weir.testkit.simulation.GeneratedPipeline.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What the manual says must become of each payload of a {@link GeneratedPipeline}. */
final class Forecast {
  private static final StageCounts PASSED = new StageCounts(1, 0, 0, 0, 0);
  private static final StageCounts FILTERED = new StageCounts(0, 1, 0, 0, 0);
  private static final StageCounts SKIPPED = new StageCounts(0, 0, 1, 0, 0);
  private static final StageCounts SENT_TO_ERROR = new StageCounts(0, 0, 0, 1, 0);

  final Map<String, StageCounts> counts = new HashMap<>();
  final List<Outcome> rows = new ArrayList<>();
  final List<Outcome> errors = new ArrayList<>();

  /** The records that meet the policy {@code fail}. */
  final List<Outcome> stops = new ArrayList<>();

  private final GeneratedPipeline pipeline;

  /**
   * @param id starts with the lane and the offset of the record's payload
   */
  record Outcome(String stage, String id) {
    int lane() {
      return Integer.parseInt(id.split("[/.]", -1)[0]);
    }

    int offset() {
      return Integer.parseInt(id.split("[/.]", -1)[1]);
    }
  }

  Forecast(GeneratedPipeline pipeline) {
    this.pipeline = pipeline;
  }

  void read(String id, String payload) {
    if (payload == null) {
      count(Plan.DECODE_STAGE, FILTERED);
    } else if (payload.equals(Workload.UNDECODABLE)) {
      fail(Plan.DECODE_STAGE, id, pipeline.decodePolicy(), ErrorPolicy.TO_ERROR);
    } else {
      count(Plan.DECODE_STAGE, PASSED);
      count(GeneratedPipeline.FIRST_STAGE, PASSED);
      enter(0, id);
    }
  }

  private void enter(int index, String id) {
    if (index == pipeline.steps().size()) {
      route(id);
      return;
    }
    Step step = pipeline.steps().get(index);
    boolean mayFail = step.kind() != Kind.FILTER && step.kind() != Kind.FLAT_MAP;
    if (step.guarded() && pipeline.befalls("lacks", step.name(), id)) {
      fail(step.name(), id, ErrorPolicy.TO_ERROR, ErrorPolicy.TO_ERROR);
    } else if (mayFail && pipeline.befalls("fails", step.name(), id)) {
      fail(step.name(), id, step.policy(), ErrorPolicy.FAIL);
    } else {
      List<String> outputs = outputsOf(step, id);
      int emitted = (int) outputs.stream().filter(output -> !output.equals(id)).count();
      count(step.name(), outputs.isEmpty() ? FILTERED : new StageCounts(1, 0, 0, 0, emitted));
      outputs.forEach(output -> enter(index + 1, output));
    }
  }

  private List<String> outputsOf(Step step, String id) {
    return switch (step.kind()) {
      case TRY_MAP -> List.of(id);
      case FILTER, TRY_FILTER ->
          pipeline.befalls("filtered", step.name(), id) ? List.of() : List.of(id);
      case FLAT_MAP, TRY_FLAT_MAP -> pipeline.childrenOf(step, id);
    };
  }

  private void route(String id) {
    List<Target> all = pipeline.targets();
    List<Target> matching =
        all.stream()
            .filter(
                target -> !target.conditional() || !pipeline.befalls("unwanted", target.name(), id))
            .toList();
    if (all.size() > 1 || all.getFirst().conditional()) {
      count(Plan.ROUTE_STAGE, matching.isEmpty() ? FILTERED : PASSED);
    }
    for (Target target : matching) {
      if (pipeline.isTooBig(id) || pipeline.befalls("rejected", target.name(), id)) {
        fail(target.name(), id, target.policy(), ErrorPolicy.TO_ERROR);
      } else {
        count(target.name(), PASSED);
        rows.add(new Outcome(target.name(), id));
      }
    }
  }

  private void fail(String stage, String id, ErrorPolicy own, ErrorPolicy usual) {
    ErrorPolicy policy =
        Stream.of(own, pipeline.defaultPolicy(), usual)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    switch (policy) {
      case SKIP -> count(stage, SKIPPED);
      case FAIL -> stops.add(new Outcome(stage, id));
      case TO_ERROR -> {
        count(stage, SENT_TO_ERROR);
        errors.add(new Outcome(stage, id));
      }
    }
  }

  private void count(String stage, StageCounts more) {
    counts.merge(stage, more, StageCounts::plus);
  }
}
