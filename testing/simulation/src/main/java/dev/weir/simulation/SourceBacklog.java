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
 * A finite source, with the expectation for each of its payloads. It runs a simulated pipeline as
 * often as it takes to deliver them, injects rebalances and source failures, and checks each commit
 * as it is made.
 */
final class SourceBacklog {
  private static final int MIN_PAYLOAD_BYTES = 64;

  final MemorySource source;

  private final World world;
  private final SimulatedPipeline simulated;
  private final List<List<Expectation>> lanes = new ArrayList<>();
  private final int pollSize;
  private final long[] checkedUpTo;
  private final Map<String, StageCounts> counted = new HashMap<>();

  SourceBacklog(World world, SimulatedPipeline simulated, int laneCount) {
    this.world = world;
    this.simulated = simulated;
    this.pollSize = world.random.nextInt(1, 10);
    this.checkedUpTo = new long[laneCount];
    this.source = new MemorySource(laneCount).batchSize(pollSize).onCommit(this::committed).end();
    IntStream.range(0, laneCount).forEach(_ -> lanes.add(new ArrayList<>()));
    if (world.oneIn(6)) {
      source.window(world.random.nextInt(3, 20));
      world.note(Event.SOURCE_WITH_WINDOW);
    }
  }

  /** Sets the expectation for the payload that has just been added to the source. */
  void expect(int lane, Expectation expectation) {
    lanes.get(lane).add(expectation);
    simulated.deliveries().expect(expectation.outcomes);
  }

  List<List<Expectation>> lanes() {
    return lanes;
  }

  Stream<Expectation> expectations() {
    return lanes.stream().flatMap(List::stream);
  }

  /** The stages' counts, over all runs that have made a report. */
  Map<String, StageCounts> counted() {
    return counted;
  }

  /**
   * Runs until all is committed. Each run has a new plan, as a failure may have relaxed the
   * policies.
   */
  void deliver(Supplier<Plan<?, ?>> plans) {
    do {
      LimitCheck limit = new LimitCheck(world, simulated.limit(), this);
      try {
        ExitReport report = simulated.run(plans.get(), this::afterStep);
        checkReport(report, limit);
      } catch (World.Crash _) {
        world.allowDuplicates();
      }
    } while (!isCommitted());
  }

  private void checkReport(ExitReport report, LimitCheck limit) {
    report
        .counts()
        .stages()
        .forEach((stage, counts) -> counted.merge(stage, counts, StageCounts::plus));
    limit.requireKept();
    WeirException failure = report.failure();
    if (failure != null && failure.descriptor().equals(Errors.ERROR_LIMIT_EXCEEDED)) {
      limit.requirePassed();
      simulated.relax();
    } else if (failure != null && failure.failureClass() == FailureClass.RECORD) {
      String stage = failure.field(ErrorField.STAGE);
      boolean isExpected =
          simulated.pipeline().strict()
              && expectations().anyMatch(each -> each.stops.contains(stage));
      world.require(
          isExpected, "policy", () -> "no record should stop the run: " + failure.getMessage());
      world.note(Event.STOPPED_BY_POLICY);
      simulated.relax();
    } else if (report.status() == Status.FINISHED && !hasRebalanced()) {
      world.require(isCommitted(), "no-silent-drop", () -> "finished before the end of the source");
    }
  }

  boolean hasRebalanced() {
    return world.hasInjected(Fault.REVOKE) || world.hasInjected(Fault.LOSE);
  }

  private boolean isCommitted() {
    return IntStream.range(0, lanes.size())
        .allMatch(lane -> source.committed(lane) == lanes.get(lane).size());
  }

  private void committed(int lane, long nextOffset) {
    // What a dedupe drops depends on timing, so its scenario checks only at the end.
    if (simulated.pipeline().has(GeneratedPipeline.Operator.DEDUPE)) {
      return;
    }
    for (Expectation expectation :
        lanes.get(lane).subList((int) checkedUpTo[lane], (int) nextOffset)) {
      simulated.deliveries().requireDurable(expectation.outcomes, "when its payload is committed");
      world.require(
          expectation.stops.isEmpty() || !simulated.pipeline().strict(),
          "policy",
          () -> "a commit has passed a record that fails at " + expectation.stops);
    }
    checkedUpTo[lane] = nextOffset;
  }

  private void afterStep() {
    if (world.injects(Fault.REVOKE)) {
      source.revoke(anyLane(), anyWorker());
    } else if (world.injects(Fault.LOSE)) {
      source.lose(anyLane(), anyWorker());
    } else if (world.injects(Fault.POLL_FAILS)) {
      source.failNextPoll(Faults.outage());
    } else if (world.injects(Fault.COMMIT_FAILS)) {
      source.failNextCommit(Faults.outage());
    } else if (world.injects(Fault.COMMIT_DEFERRED)) {
      source.deferNextCommit();
    }
    // A rebalance waits for deliveries, but not through an outage, nor for an abandoned write.
    Status status = world.status();
    if (world.hasInjected(Fault.REVOKE)
        && (status == Status.RECOVERING
            || status == Status.DRAINING
            || !simulated.tuning.recovery().enabled())) {
      world.allowDuplicates();
    }
    if (world.oneIn(40) && status == Status.RUNNING && simulated.tuning.recovery().enabled()) {
      checkMemory();
    }
  }

  /** Each worker holds at most its budget, and the batch that it polled last. */
  private void checkMemory() {
    if (world.mayDuplicate()
        || simulated.pipeline().has(GeneratedPipeline.Operator.DEDUPE)
        || simulated.pipeline().has(GeneratedPipeline.Operator.ACCUMULATE)) {
      return;
    }
    long allowed =
        simulated.tuning.memoryBytes() / MIN_PAYLOAD_BYTES
            + (long) simulated.tuning.threads() * pollSize;
    long held =
        IntStream.range(0, lanes.size())
            .mapToObj(
                lane ->
                    lanes
                        .get(lane)
                        .subList((int) source.committed(lane), (int) source.polled(lane)))
            .flatMap(List::stream)
            .filter(expectation -> !simulated.deliveries().areDurable(expectation.outcomes))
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
    return world.random.nextInt(simulated.tuning.threads());
  }
}
