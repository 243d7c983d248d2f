package dev.weir.simulation;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.StageCounts;
import dev.weir.api.report.Status;
import dev.weir.engine.plan.Plan;
import dev.weir.testkit.MemorySource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A finite source with the forecast for each of its payloads. It has a rig read it, through
 * rebalances and failures and run after run, and checks each commit as it is made.
 */
final class Backlog {
  private static final int MIN_PAYLOAD_BYTES = 64;

  final MemorySource source;

  private final World world;
  private final Rig rig;
  private final List<List<Forecast>> lanes = new ArrayList<>();
  private final int pollSize;
  private final long[] checkedUpTo;
  private final Map<String, StageCounts> counted = new HashMap<>();

  Backlog(World world, Rig rig, int laneCount) {
    this.world = world;
    this.rig = rig;
    this.pollSize = world.random.nextInt(1, 10);
    this.checkedUpTo = new long[laneCount];
    this.source = new MemorySource(laneCount).batchSize(pollSize).onCommit(this::committed).end();
    IntStream.range(0, laneCount).forEach(_ -> lanes.add(new ArrayList<>()));
    if (world.oneIn(6)) {
      source.window(world.random.nextInt(3, 20));
      world.note(Event.SOURCE_WITH_WINDOW);
    }
  }

  /** Goes with the payload that has just been added to the source. */
  void expect(int lane, Forecast forecast) {
    lanes.get(lane).add(forecast);
    rig.deliveries().expect(forecast.outcomes);
  }

  List<List<Forecast>> lanes() {
    return lanes;
  }

  Stream<Forecast> forecasts() {
    return lanes.stream().flatMap(List::stream);
  }

  /** The stages' counts, over all runs that have made a report. */
  Map<String, StageCounts> counted() {
    return counted;
  }

  /** Runs until all is committed. Each run has a new plan, as a stop may have changed the rig. */
  void deliver(Supplier<Plan<?, ?>> plans) {
    do {
      LimitCheck limit = new LimitCheck(world, rig.limit(), this);
      try {
        ExitReport report = rig.run(plans.get(), this::afterStep);
        judge(report, limit);
      } catch (World.Crash _) {
        world.excuseDuplicates();
      }
    } while (!isCommitted());
  }

  private void judge(ExitReport report, LimitCheck limit) {
    report
        .counts()
        .stages()
        .forEach((stage, counts) -> counted.merge(stage, counts, StageCounts::plus));
    limit.requireKept();
    WeirException failure = report.failure();
    if (failure != null && failure.descriptor().equals(Errors.ERROR_LIMIT_EXCEEDED)) {
      limit.requirePassed();
      rig.relax();
    } else if (failure != null && failure.failureClass() == FailureClass.RECORD) {
      String stage = failure.field(ErrorField.STAGE);
      boolean isForecast =
          rig.pipeline().strict() && forecasts().anyMatch(each -> each.stops.contains(stage));
      world.require(
          isForecast, "policy", () -> "no record should stop the run: " + failure.getMessage());
      world.note(Event.STOPPED_BY_POLICY);
      rig.relax();
    } else if (report.status() == Status.FINISHED && !hasRebalanced()) {
      world.require(isCommitted(), "no-silent-drop", () -> "finished before the end of the source");
    }
  }

  boolean hasRebalanced() {
    return world.hasStruck(Fault.REVOKE) || world.hasStruck(Fault.LOSE);
  }

  private boolean isCommitted() {
    return IntStream.range(0, lanes.size())
        .allMatch(lane -> source.committed(lane) == lanes.get(lane).size());
  }

  private void committed(int lane, long nextOffset) {
    // What a dedupe drops depends on timing, so its scenario looks only at the end.
    if (rig.pipeline().has(GeneratedPipeline.Operator.DEDUPE)) {
      return;
    }
    for (Forecast forecast : lanes.get(lane).subList((int) checkedUpTo[lane], (int) nextOffset)) {
      rig.deliveries().requireDurable(forecast.outcomes, "when its payload is committed");
      world.require(
          forecast.stops.isEmpty() || !rig.pipeline().strict(),
          "policy",
          () -> "a commit has passed a record that fails at " + forecast.stops);
    }
    checkedUpTo[lane] = nextOffset;
  }

  private void afterStep() {
    if (world.strikes(Fault.REVOKE)) {
      source.revoke(anyLane(), anyWorker());
    } else if (world.strikes(Fault.LOSE)) {
      source.lose(anyLane(), anyWorker());
    } else if (world.strikes(Fault.POLL_FAILS)) {
      source.failNextPoll(Faults.outage());
    } else if (world.strikes(Fault.COMMIT_FAILS)) {
      source.failNextCommit(Faults.outage());
    } else if (world.strikes(Fault.COMMIT_DEFERRED)) {
      source.deferNextCommit();
    }
    // A rebalance waits for deliveries, but not through an outage, nor for what is given up.
    Status status = world.status();
    if (world.hasStruck(Fault.REVOKE)
        && (status == Status.RECOVERING
            || status == Status.DRAINING
            || !rig.tuning.recovery().enabled())) {
      world.excuseDuplicates();
    }
    if (world.oneIn(40) && status == Status.RUNNING && rig.tuning.recovery().enabled()) {
      checkMemory();
    }
  }

  /** Each worker holds at most its budget, and the batch that it polled last. */
  private void checkMemory() {
    if (world.mayDuplicate()
        || rig.pipeline().has(GeneratedPipeline.Operator.DEDUPE)
        || rig.pipeline().has(GeneratedPipeline.Operator.HOARD)) {
      return;
    }
    long allowed =
        rig.tuning.memoryBytes() / MIN_PAYLOAD_BYTES + (long) rig.tuning.threads() * pollSize;
    long held =
        IntStream.range(0, lanes.size())
            .mapToObj(
                lane ->
                    lanes
                        .get(lane)
                        .subList((int) source.committed(lane), (int) source.polled(lane)))
            .flatMap(List::stream)
            .filter(forecast -> !rig.deliveries().areDurable(forecast.outcomes))
            .count();
    world.require(
        held <= allowed,
        "bounded-memory",
        () -> held + " payloads are held, with room for " + allowed);
  }

  private int anyLane() {
    return world.random.nextInt(lanes.size());
  }

  private int anyWorker() {
    return world.random.nextInt(rig.tuning.threads());
  }
}
