package dev.weir.server.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.RunningPipeline;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Health;
import dev.weir.api.report.Status;
import dev.weir.process.BugTrace;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts, stops and replaces the runs of one pipeline. Orders come from any thread and return at
 * once. They are carried out in turn, on virtual threads, so a slow drain holds up no other
 * pipeline.
 */
final class Lifecycle {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final Path stateDirectory;
  private final IntSupplier pipelinesInProcess;
  private CompletableFuture<?> lastOrder = completedFuture(null);
  private volatile State state;
  private volatile PipelineVersion newest;
  private volatile @Nullable InvalidFile refusedEdit;
  private volatile boolean isHeld;
  private volatile boolean isRetired;

  /**
   * @param idle the status in place of the run's own, since a start that failed or a later stop
   */
  private record State(@Nullable ManagedRun run, @Nullable Health idle) {}

  /**
   * @param isHeld whether a user has stopped the pipeline
   */
  Lifecycle(
      PipelineVersion definition,
      Path stateDirectory,
      IntSupplier pipelinesInProcess,
      boolean isHeld) {
    this.newest = definition;
    this.stateDirectory = stateDirectory;
    this.pipelinesInProcess = pipelinesInProcess;
    this.isHeld = isHeld;
    this.state = new State(null, idle(isHeld ? Status.STOPPED : Status.STARTING, null));
  }

  /** Takes a run that the process has started by itself. */
  void adopt(ManagedRun run) {
    state = new State(run, null);
  }

  /** Runs this version of the file, once {@code after} is complete, unless a user has said stop. */
  synchronized void define(PipelineVersion definition, CompletableFuture<?> after) {
    isRetired = false;
    lastOrder = CompletableFuture.allOf(lastOrder, after);
    var _ = order(() -> apply(definition));
  }

  /** Tries a refused edit again: the table that it lacked may have been made. */
  synchronized void reconsider() {
    if (refusedEdit != null && lastOrder.isDone()) {
      var _ = order(() -> apply(newest));
    }
  }

  /** Completes when a run is under way, or has failed to start. */
  synchronized CompletableFuture<?> start() {
    isHeld = false;
    return order(
        () -> {
          if (!isFlowing()) {
            restart();
          }
        });
  }

  /** Completes when the run has ended. */
  synchronized CompletableFuture<?> stop() {
    isHeld = true;
    return halt();
  }

  /** As {@link #stop}, for a file that has gone or a process that is ending. */
  synchronized CompletableFuture<?> retire() {
    isRetired = true;
    return halt();
  }

  synchronized boolean isGone() {
    return isRetired && lastOrder.isDone();
  }

  boolean isHeld() {
    return isHeld;
  }

  /** Whether there is a run that is not on its way to an end. */
  boolean isFlowing() {
    ManagedRun run = state.run;
    Status status = health().status();
    return run != null && run.isLive() && status != Status.DRAINING && !status.isFinal();
  }

  /** The latest run in this process. */
  @Nullable ManagedRun run() {
    return state.run;
  }

  /** The version that is running, or else the one that would be started. */
  PipelineVersion definition() {
    ManagedRun run = state.run;
    return run != null && run.isLive() ? run.definition() : newest;
  }

  PipelineVersion newest() {
    return newest;
  }

  @Nullable InvalidFile refusedEdit() {
    return refusedEdit;
  }

  Health health() {
    State now = state;
    return now.idle != null ? now.idle : requireNonNull(now.run).running().health();
  }

  private CompletableFuture<?> halt() {
    // An earlier order may be waiting for a server, and the drain need not wait for that.
    ManagedRun live = liveRun();
    if (live != null) {
      live.running().stop();
    }
    return order(
        () -> {
          refusedEdit = null;
          boolean wasAtRest = live == null && liveRun() == null;
          endRun();
          if (wasAtRest && health().status() != Status.STOPPED) {
            state = new State(state.run, idle(Status.STOPPED, null));
          }
        });
  }

  private CompletableFuture<?> order(Runnable task) {
    lastOrder = lastOrder.thenRunAsync(() -> attempt(task), Thread::startVirtualThread);
    return lastOrder;
  }

  private void attempt(Runnable task) {
    try {
      task.run();
    } catch (Throwable thrown) {
      WeirException failure = Errors.INTERNAL_FAILURE.wrap(thrown);
      BugTrace.save(failure, stateDirectory);
      LOG.log(Level.WARNING, () -> newest.name() + " cannot start: " + failure.getMessage());
      if (liveRun() == null) {
        state = new State(state.run, idle(Status.FAILED, failure));
      }
    }
  }

  private void apply(PipelineVersion definition) {
    newest = definition;
    ManagedRun run = state.run;
    if (run != null && isFlowing()) {
      if (definition.isSameAs(run.definition())) {
        refusedEdit = null;
        return;
      }
      if (refuse(definition)) {
        return;
      }
    }
    restart();
  }

  /**
   * A mistake that only the servers can show, such as a wrong table or host, must not end a version
   * that works. But an outage says nothing against an edit if the running version has one too.
   */
  private boolean refuse(PipelineVersion edit) {
    WeirException failure = edit.pipeline().pipeline().check().failure();
    RecoveryHint hint = failure == null ? RecoveryHint.BACKOFF : failure.descriptor().hint();
    boolean isOutage = hint.isRetryable() && !hint.isFatalAtFirstStart();
    if (failure == null || (isOutage && !health().isReady())) {
      return false;
    }
    edit.pipeline().locate(failure);
    InvalidFile before = refusedEdit;
    InvalidFile refused =
        new InvalidFile(edit.file(), edit.name(), failure.with(ErrorField.FILE, edit.file()));
    refusedEdit = refused;
    if (before == null || !before.describe().equals(refused.describe())) {
      LOG.log(Level.WARNING, refused::describe);
    }
    return true;
  }

  private void restart() {
    refusedEdit = null;
    endRun();
    if (isHeld || isRetired) {
      return;
    }
    PipelineVersion definition = newest;
    LOG.log(Level.INFO, () -> definition.name() + " is starting, from " + definition.file());
    RunningPipeline running = definition.newPipeline(pipelinesInProcess.getAsInt()).start();
    adopt(new ManagedRun(definition, running, running.report().whenComplete((end, _) -> log(end))));
  }

  private void endRun() {
    ManagedRun run = liveRun();
    if (run != null) {
      run.running().stop();
      run.report().join();
    }
  }

  private @Nullable ManagedRun liveRun() {
    ManagedRun run = state.run;
    return run != null && run.isLive() ? run : null;
  }

  /** The run itself logs its failure. */
  private static void log(ExitReport end) {
    LOG.log(Level.INFO, () -> end.pipeline() + " " + end.status() + ": " + end.counts());
  }

  private static Health idle(Status status, @Nullable WeirException cause) {
    return new Health(status, Instant.now(), cause, null);
  }
}
