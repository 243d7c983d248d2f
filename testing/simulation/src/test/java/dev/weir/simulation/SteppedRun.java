package dev.weir.simulation;

import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.report.Status;
import dev.weir.api.source.Source;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.engine.Engine;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.plan.ErrorHandling;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.engine.plan.Tuning;
import dev.weir.testkit.ScriptedSink;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeAll;

/** A test that takes one run of the engine step by step, on a fake clock. */
abstract class SteppedRun {
  private static final Logger LOG = Logger.getLogger("dev.weir");

  final SimulatedScheduler clock = new SimulatedScheduler(new SplittableRandom(1), Instant.EPOCH);
  final ScriptedSink sink = new ScriptedSink();
  final ScriptedSink errors = new ScriptedSink();
  ErrorPolicy sinkPolicy = ErrorPolicy.TO_ERROR;
  Engine engine;

  record Item(int id) {}

  @BeforeAll
  static void silenceLog() {
    LOG.setLevel(Level.OFF);
  }

  /** Returns once the pipeline is running. */
  void start(
      Source source,
      Plan.Input<Item> input,
      ChainFactory<Item, Item> chain,
      Predicate<Item> when,
      RecoverySettings recovery) {
    Plan<Item, Item> plan =
        new Plan<>(
            "stepped",
            Mode.RUN,
            Path.of("unused"),
            source,
            input,
            chain,
            null,
            List.of(new SinkRoute<>("sink", when, sink, Item.class, sinkPolicy)),
            new ErrorHandling(
                errors, true, null, ErrorContent.BOTH, ErrorLimit.DEFAULT, null, false),
            new Tuning(
                1, 1 << 20, CheckpointSettings.DEFAULT, RetrySettings.DEFAULT, recovery, Map.of()));
    engine = Engine.start(plan, clock, new MetricRegistry(), (_, _) -> {});
    runUntil(() -> status() == Status.RUNNING);
  }

  Status status() {
    return engine.health().status();
  }

  void runFor(Duration time) {
    long untilNanos = clock.nanoTime() + time.toNanos();
    runUntil(() -> clock.nanoTime() >= untilNanos);
  }

  void runUntil(BooleanSupplier condition) {
    long limitNanos = clock.nanoTime() + Duration.ofMinutes(3).toNanos();
    while (!condition.getAsBoolean()) {
      if (clock.nanoTime() >= limitNanos) {
        throw new AssertionError("Still waiting, with " + engine.health());
      }
      clock.runOne(limitNanos);
    }
  }
}
