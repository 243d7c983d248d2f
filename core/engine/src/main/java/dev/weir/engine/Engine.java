package dev.weir.engine;

import dev.weir.api.report.Counts;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Health;
import dev.weir.engine.errors.RecentErrorBuffer;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.schedule.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One run of a plan. Thread-safe. */
public final class Engine {
  private final Coordinator coordinator;

  private Engine(Coordinator coordinator) {
    this.coordinator = coordinator;
  }

  /**
   * Returns at once: connecting is part of the run, and its failures are in the report.
   *
   * @param onChange is called on the coordinator's thread for each status after {@code starting},
   *     and for each cause with a new code. It must be quick.
   */
  public static Engine start(
      Plan<?, ?> plan,
      Scheduler scheduler,
      MetricRegistry registry,
      BiConsumer<Health, Counts> onChange) {
    Coordinator coordinator = new Coordinator(plan, scheduler, registry, onChange);
    scheduler.start("coordinator", coordinator);
    return new Engine(coordinator);
  }

  /** Asks the run to deliver and commit what it has read, and to end. */
  public void stop() {
    coordinator.stop();
  }

  public Health health() {
    return coordinator.health();
  }

  public Counts counts() {
    return coordinator.run.metrics().counts();
  }

  /** Why the run cannot use fused code, as far as it knows, or null. */
  public @Nullable String generalPathReason() {
    return coordinator.run.metrics().generalPathReason();
  }

  public RecentErrorBuffer recentErrors() {
    return coordinator.run.recentErrors();
  }

  /** Completes, on the coordinator's thread, when the run has ended in whatever way. */
  public CompletableFuture<ExitReport> report() {
    return coordinator.report.copy();
  }
}
