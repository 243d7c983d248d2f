package dev.weir.simulation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.engine.Engine;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One seed's random numbers, clock and faults. It runs plans one after another, each like a new
 * process.
 */
final class World {
  private static final int MAX_RUNS = 100;
  private static final long MAX_RUN_NANOS = TimeUnit.MINUTES.toNanos(5);

  final RandomGenerator random;

  private final Set<Enum<?>> seen = new HashSet<>();
  private final MetricRegistry metrics = new MetricRegistry();
  private Faults faults;
  private SimulatedScheduler scheduler;
  private @Nullable Engine engine;
  private int runs;
  private long steps;
  private boolean crashing;
  private boolean stopping;
  private Status lastStatus = Status.STARTING;
  private boolean duplicatesAllowed;

  /**
   * The engine catches what its connectors throw, so a failed check is kept here and thrown again.
   */
  private @Nullable AssertionError failedCheck;

  /** Ends a run at once. If it is thrown into a waiting agent, that agent sees an outage. */
  static final class Crash extends RuntimeException {
    Crash() {
      super(null, Faults.outage(), false, false);
    }
  }

  World(long seed) {
    random = new SplittableRandom(seed);
    faults = new Faults(random);
    scheduler = new SimulatedScheduler(random, Instant.EPOCH);
  }

  /**
   * Runs a plan to its end, and checks that an injected fault explains any failure.
   *
   * @throws Crash in place of a report
   */
  ExitReport run(Plan<?, ?> plan, Runnable afterEachStep) {
    require(++runs <= MAX_RUNS, "progress", () -> "not done after " + MAX_RUNS + " runs");
    scheduler = new SimulatedScheduler(random, now().plusSeconds(1));
    stopping = false;
    ExitReport report;
    try {
      engine = Engine.start(plan, scheduler, metrics, (_, _) -> {});
      report = stepToEnd(engine, afterEachStep);
    } finally {
      engine = null;
      crashing = false;
      scheduler.end();
    }
    rethrowFailedCheck();
    WeirException failure = report.failure();
    if (failure != null && !failure.descriptor().equals(Errors.NOTHING_DELIVERED)) {
      requireExplained(report, failure, plan);
      allowDuplicates();
    }
    return report;
  }

  private ExitReport stepToEnd(Engine running, Runnable afterEachStep) {
    CompletableFuture<ExitReport> report = running.report();
    lastStatus = Status.STARTING;
    scheduler.afterStepInWait(() -> afterStep(running, afterEachStep));
    while (!report.isDone()) {
      scheduler.runOne(Long.MAX_VALUE);
      afterStep(running, afterEachStep);
    }
    return report.join();
  }

  /** If this throws into a waiting agent, it throws again once that agent's step has ended. */
  private void afterStep(Engine running, Runnable ofScenario) {
    steps++;
    require(scheduler.nanoTime() < MAX_RUN_NANOS, "progress", () -> "stuck: " + running.health());
    if (crashesBy(Fault.CRASH)) {
      throw new Crash();
    }
    if (injects(Fault.STOP)) {
      stop();
    }
    noteIf(lastStatus == Status.RECOVERING && status() == Status.RUNNING, Event.RECOVERED);
    lastStatus = status();
    ofScenario.run();
  }

  /** Fails if no fault explains the failure. The scenario checks a stop by a policy or a limit. */
  private void requireExplained(ExitReport report, WeirException failure, Plan<?, ?> plan) {
    RecoverySettings recovery = plan.tuning().recovery();
    String shown = report + failure.render(true) + failure.getMessage();
    require(!shown.contains(Faults.SECRET), "safe-output", () -> shown);
    ErrorDescriptor code = failure.descriptor();
    // A rebalance waits for a sink that is down only until the drain timeout.
    boolean isOutage =
        code.equals(Errors.CONNECTION_FAILED)
            || (code.equals(Errors.RESPONSE_TIMEOUT) && hasInjected(Fault.SINK_OUTAGE));
    if (isOutage && (!recovery.enabled() || plan.mode() == Mode.CHECK)) {
      note(Event.FAILED_WITH_RECOVERY_OFF);
    } else if (report.status() == Status.DEGRADED && recovery.maxRetries() < Long.MAX_VALUE) {
      note(Event.DEGRADED);
    } else if (code.equals(Errors.DRAIN_TIMEOUT) && stopping) {
      note(Event.DRAIN_TIMED_OUT);
    } else if (failure.failureClass() != FailureClass.RECORD
        && !code.equals(Errors.ERROR_LIMIT_EXCEEDED)
        && !(code.equals(Errors.CAPACITY_EXHAUSTED) && hasInjected(Fault.DISK_FULL))
        && !(code.equals(Errors.RESPONSE_UNRECOGNISED) && hasInjected(Fault.ANSWERS_UNRECOGNISED))
        && !(code.equals(Errors.INTERNAL_FAILURE)
            && Faults.SECRET.equals(failure.field(ErrorField.MESSAGE)))) {
      throw new AssertionError(
          "no failure without a cause: " + report.status() + " after " + failure.getMessage(),
          failure);
    }
  }

  void stop() {
    stopping = true;
    requireNonNull(engine).stop();
  }

  /** Whether the present or last run has been asked to stop. */
  boolean isStopping() {
    return stopping;
  }

  Status status() {
    return requireNonNull(engine).health().status();
  }

  /** Whether the process is dead, so that the rest of the current step must change nothing. */
  boolean crashesBy(Fault fault) {
    crashing = crashing || (engine != null && injects(fault));
    return crashing;
  }

  boolean injects(Fault fault) {
    if (!faults.injects(fault)) {
      return false;
    }
    seen.add(fault);
    // Whoever catches a crash knows whether it may make duplicates.
    duplicatesAllowed |= fault.allowsDuplicates && fault != Fault.CRASH;
    return true;
  }

  boolean hasInjected(Fault fault) {
    return faults.hasInjected(fault);
  }

  /** A replay has faults of its own, with more crashes, and may make no duplicates yet. */
  void beginReplays() {
    faults = new Faults(random);
    if (oneIn(2)) {
      faults.enable(Fault.CRASH);
    }
    duplicatesAllowed = false;
  }

  void allowDuplicates() {
    duplicatesAllowed = true;
  }

  boolean mayDuplicate() {
    return duplicatesAllowed;
  }

  int runs() {
    return runs;
  }

  /** How many steps of agents and calls have ended. */
  long steps() {
    return steps;
  }

  Instant now() {
    return scheduler.now();
  }

  /** Moves the clock in the middle of a step. */
  void spend(Duration time) {
    scheduler.skip(time);
  }

  boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  void note(Event event) {
    seen.add(event);
  }

  void noteIf(boolean happened, Event event) {
    if (happened) {
      note(event);
    }
  }

  /** The faults and events so far. */
  Set<Enum<?>> seen() {
    return seen;
  }

  void require(boolean holds, String promise, Supplier<String> detail) {
    if (!holds && failedCheck == null) {
      failedCheck = new AssertionError(promise + ": " + detail.get());
    }
    rethrowFailedCheck();
  }

  void requireEqual(Object actual, Object expected, String promise) {
    require(actual.equals(expected), promise, () -> "expected " + expected + ", but was " + actual);
  }

  void rethrowFailedCheck() {
    if (failedCheck != null) {
      throw failedCheck;
    }
  }
}
