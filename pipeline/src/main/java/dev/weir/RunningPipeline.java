package dev.weir;

import dev.weir.api.error.Errors;
import dev.weir.engine.Engine;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.report.Counts;
import dev.weir.engine.report.ExitReport;
import dev.weir.engine.report.Health;
import dev.weir.engine.report.Status;
import dev.weir.engine.schedule.ThreadScheduler;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a pipeline. Thread-safe. Closing it stops the run and waits for its end. */
public final class RunningPipeline implements AutoCloseable {
  private final Engine engine;
  private final @Nullable Probes probes;
  private final CompletableFuture<ExitReport> report;

  private RunningPipeline(Engine engine, @Nullable Probes probes, @Nullable StateDirectory state) {
    this.engine = engine;
    this.probes = probes;
    this.report =
        engine
            .report()
            .whenComplete(
                (ended, _) -> {
                  try (state;
                      probes) {
                    if (state != null) {
                      state.keepTraceOfBug(ended.failure());
                    }
                  }
                });
  }

  static RunningPipeline start(Plan<?, ?> plan) {
    return start(plan, null, _ -> {});
  }

  static RunningPipeline start(
      Plan<?, ?> plan, @Nullable InetSocketAddress listen, Consumer<Path> prepareState) {
    StateDirectory state =
        plan.mode() == Mode.RUN ? StateDirectory.lock(plan.stateDirectory()) : null;
    Probes probes = null;
    try {
      probes = listen == null ? null : Probes.bind(listen);
      prepareState.accept(plan.stateDirectory());
      MetricRegistry registry = new MetricRegistry();
      Engine engine = Engine.start(plan, new ThreadScheduler(plan.name()), registry);
      if (probes != null) {
        probes.serve(engine::health, registry);
      }
      return new RunningPipeline(engine, probes, state);
    } catch (RuntimeException e) {
      if (probes != null) {
        probes.close();
      }
      if (state != null) {
        state.close();
      }
      throw e;
    }
  }

  public Status status() {
    return health().status();
  }

  public Health health() {
    return engine.health();
  }

  /** The totals so far. */
  public Counts counts() {
    return engine.counts();
  }

  /** Where the probes are served, if they are. */
  public Optional<InetSocketAddress> address() {
    return Optional.ofNullable(probes).map(Probes::address);
  }

  /** Asks the run to deliver and commit what it has read, and to end. Returns at once. */
  public void stop() {
    engine.stop();
  }

  /** Waits for the run to end. An interrupt stops it, and stays set. */
  public ExitReport await() {
    try {
      return report.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      stop();
      return report.join();
    } catch (ExecutionException e) {
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
  }

  /** Completes when the run has ended, in whatever way, and has let go of its state. */
  public CompletableFuture<ExitReport> report() {
    return report.copy();
  }

  @Override
  public void close() {
    stop();
    await();
  }
}
