package dev.weir;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.replay.StoredErrors;
import java.util.function.Consumer;

/**
 * The ways to run a {@link Pipeline} once it is described. Each call is a new run, of the pipeline
 * as it then is.
 */
public abstract sealed class Job permits Pipeline {
  final RunOptions options;

  Job(RunOptions options) {
    this.options = options;
  }

  abstract Plan<?, ?> plan(Mode mode);

  /**
   * Runs the pipeline as a process's main job, until it ends. SIGTERM and SIGINT drain it, so that
   * the exit code can be the report's. A failure is printed to standard error.
   */
  public final ExitReport run() {
    ExitReport report = run(_ -> {});
    if (report.failure() != null) {
      System.err.println(report.failure().render(false));
    }
    return report;
  }

  /**
   * Like {@link #run()}, but prints nothing. {@code watcher} is given the run as it starts, on this
   * thread, and may stay until it has ended, to show its progress.
   */
  public final ExitReport run(Consumer<RunningPipeline> watcher) {
    try (StopSignals signals = StopSignals.catchSignals()) {
      RunningPipeline running = launch();
      signals.whenCaught(running::stop);
      watcher.accept(running);
      return running.await();
    } catch (WeirException e) {
      return ExitReport.neverStarted(options.name, e);
    }
  }

  /**
   * Starts the pipeline in the background, and leaves signals alone.
   *
   * @throws WeirException if a setting is wrong, the state is in use, or the port is taken. What
   *     goes wrong later, connecting included, is in the report, and is logged.
   */
  public final RunningPipeline start() {
    return launch().loggingFailure();
  }

  private RunningPipeline launch() {
    Plan<?, ?> plan = plan(Mode.RUN);
    KnownSinks sinks = new KnownSinks(plan, options.onNewSink);
    return RunningPipeline.start(
        plan,
        options.listen,
        options.prepareState.andThen(_ -> sinks.admit()),
        options.locateFailure);
  }

  /**
   * Starts a run that only looks at the source: it reads from the start, commits nothing, joins no
   * group and leaves the data directory alone. Its sinks and error destination are written to.
   */
  public final RunningPipeline startPreview() {
    return RunningPipeline.start(plan(Mode.PREVIEW));
  }

  /** Connects once, and checks the schemas against each other. Nothing is read, made or changed. */
  public final ExitReport check() {
    Plan<?, ?> plan = plan(Mode.CHECK);
    ExitReport report = RunningPipeline.start(plan).await();
    try {
      if (report.failure() == null) {
        new KnownSinks(plan, options.onNewSink).check();
      }
      return report;
    } catch (WeirException e) {
      return ExitReport.neverStarted(options.name, e);
    }
  }

  /**
   * The pipeline's error records, to list, purge or replay through it as it now is. Nothing is
   * connected to yet. Close it after use.
   *
   * @throws WeirException if the error destination is neither files nor Kafka
   */
  public final StoredErrors storedErrors() {
    Plan<?, ?> plan = plan(Mode.RUN);
    return new StoredErrors(
        plan,
        options.errorDestinations(),
        folder -> StateDirectory.lock(folder)::close,
        replay -> RunningPipeline.start(replay).await());
  }
}
