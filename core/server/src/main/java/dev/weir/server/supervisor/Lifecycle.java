package dev.weir.server.supervisor;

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
 * Starts, stops and replaces the runs of one pipeline. Its methods may be called from any thread:
 * they queue a task and return at once. The tasks run one at a time on virtual threads, so a slow
 * drain delays no other pipeline.
 */
final class Lifecycle {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final Path stateDirectory;
  private final IntSupplier pipelinesInProcess;
  private CompletableFuture<?> lastTask = completedFuture(null);
  private volatile State state;
  private volatile PipelineVersion newest;
  private volatile @Nullable InvalidFile refusedEdit;
  private volatile boolean isStoppedByUser;
  private volatile boolean isRetired;

  /** {@code idle} overrides the run's health, after a failed start or a later stop. */
  private record State(@Nullable ManagedRun run, @Nullable Health idle) {}

  Lifecycle(
      PipelineVersion definition,
      Path stateDirectory,
      IntSupplier pipelinesInProcess,
      boolean isStoppedByUser) {
    this.newest = definition;
    this.stateDirectory = stateDirectory;
    this.pipelinesInProcess = pipelinesInProcess;
    this.isStoppedByUser = isStoppedByUser;
    this.state = new State(null, idle(isStoppedByUser ? Status.STOPPED : Status.STARTING, null));
  }

  /** Makes this the current run. */
  void adopt(ManagedRun run) {
    state = new State(run, null);
  }

  /** Runs this version once {@code after} completes, unless a user has stopped it. */
  synchronized void define(PipelineVersion definition, CompletableFuture<?> after) {
    isRetired = false;
    lastTask = CompletableFuture.allOf(lastTask, after);
    var _ = enqueue(() -> apply(definition));
  }

  /** Tries a refused edit again: the table that it lacked may have been made. */
  synchronized void retryRefusedEdit() {
    if (refusedEdit != null && lastTask.isDone()) {
      var _ = enqueue(() -> apply(newest));
    }
  }

  /** Completes when a run has started, or has failed to start. */
  synchronized CompletableFuture<?> start() {
    isStoppedByUser = false;
    return enqueue(
        () -> {
          if (!isActive()) {
            restart();
          }
        });
  }

  /** Completes when the run has ended. */
  synchronized CompletableFuture<?> stop() {
    isStoppedByUser = true;
    return halt();
  }

  /** Like {@link #stop}, but because the file was removed or the process is ending. */
  synchronized CompletableFuture<?> retire() {
    isRetired = true;
    return halt();
  }

  synchronized boolean isRemoved() {
    return isRetired && lastTask.isDone();
  }

  boolean isStoppedByUser() {
    return isStoppedByUser;
  }

  /** True if there is a run that has neither ended nor begun to drain. */
  boolean isActive() {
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
    // Start the drain at once, since an earlier task may be blocked on a server.
    ManagedRun live = liveRun();
    if (live != null) {
      live.running().stop();
    }
    return enqueue(
        () -> {
          refusedEdit = null;
          boolean wasIdle = live == null && liveRun() == null;
          endRun();
          if (wasIdle && health().status() != Status.STOPPED) {
            state = new State(state.run, idle(Status.STOPPED, null));
          }
        });
  }

  private CompletableFuture<?> enqueue(Runnable task) {
    lastTask = lastTask.thenRunAsync(() -> attempt(task), Thread::startVirtualThread);
    return lastTask;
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
    if (run != null && isActive()) {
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
   * Checks an edit against the servers, and returns true if it must not replace the running
   * version, as with a wrong table or host. An outage does not count against the edit if the
   * running version has one too.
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
    if (isStoppedByUser || isRetired) {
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
