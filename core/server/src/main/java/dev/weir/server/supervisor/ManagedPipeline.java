package dev.weir.server.supervisor;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.History;
import dev.weir.Pipeline;
import dev.weir.PipelineInternals;
import dev.weir.RunningPipeline;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Health;
import dev.weir.api.report.Status;
import dev.weir.api.type.Row;
import dev.weir.process.BugTrace;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline of the process, across all its runs and edits. Thread-safe. Starts, stops and edits
 * are queued, and run one at a time on virtual threads, so a slow drain delays no other pipeline.
 */
public final class ManagedPipeline {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  public final History history;
  public final TimeSeries series = new TimeSeries(System.nanoTime());
  public final AlertCache alerts;
  public final StoredErrorsCache storedErrors = new StoredErrorsCache(this);
  private final PipelineSupervisor supervisor;
  private final Path stateDirectory;

  /** An empty file that exists while a user has stopped the pipeline. */
  private final Path stopMarker;

  private final Object stopMarkerLock = new Object();
  private CompletableFuture<?> lastTask = completedFuture(null);
  private volatile State state;
  private volatile PipelineVersion newest;
  volatile @Nullable InvalidFile refusedEdit;
  private volatile boolean isStoppedByUser;
  private volatile boolean isRetired;
  private volatile boolean isEnding;

  /** {@code idle} overrides the run's health, after a failed start or a later stop. */
  private record State(@Nullable ManagedRun run, @Nullable Health idle) {}

  ManagedPipeline(PipelineVersion definition, PipelineSupervisor supervisor) {
    this.newest = definition;
    this.supervisor = supervisor;
    this.history = History.of(supervisor.dataDirectory, definition.name());
    this.alerts = new AlertCache(history);
    this.stateDirectory = supervisor.dataDirectory.resolve(definition.name());
    this.stopMarker = stateDirectory.resolve("stopped");
    this.isStoppedByUser = supervisor.isServing() && Files.exists(stopMarker);
    this.state = new State(null, idle(isStoppedByUser ? Status.STOPPED : Status.STARTING, null));
  }

  /** Blocks until a run has started or failed to. A running pipeline is not restarted. */
  public void start() {
    if (supervisor.isServing() && !isEnding) {
      setStoppedByUser(false).join();
    } else if (!isActive()) {
      throw ServerErrors.ENDING.because("it ends with this run");
    }
  }

  /** Blocks until the run has delivered what it has read, or has given up on that. */
  public void stop() {
    setStoppedByUser(true).join();
  }

  public String name() {
    return newest.name();
  }

  /** The version that is running, or else the one that would be started. */
  public PipelineVersion definition() {
    ManagedRun run = liveRun();
    return run != null ? run.definition() : newest;
  }

  /** The last version of the file that could be loaded, running or not. */
  public PipelineVersion newest() {
    return newest;
  }

  /** The latest run in this process. */
  public @Nullable ManagedRun run() {
    return state.run;
  }

  public Health health() {
    State now = state;
    return now.idle != null ? now.idle : requireNonNull(now.run).running().health();
  }

  public boolean isStoppedByUser() {
    return isStoppedByUser;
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

  /** Stops the pipeline because its file was removed. Completes when the run has ended. */
  synchronized CompletableFuture<?> retire() {
    isRetired = true;
    return halt();
  }

  /** Stops the pipeline for good, because the process is ending. */
  CompletableFuture<?> end() {
    isEnding = true;
    return retire();
  }

  synchronized boolean isRemoved() {
    return isRetired && lastTask.isDone();
  }

  /** A pipeline that shares the heap, and whose failures name a line of the file. */
  Pipeline<Row> newPipeline(PipelineVersion definition) {
    Pipeline<Row> created = definition.pipeline().pipeline();
    PipelineInternals.shareHeap(created, supervisor.fileCount);
    PipelineInternals.locateFailures(created, definition.pipeline()::locate);
    return created;
  }

  /** Writes the marker first, so that a crash during the drain does not undo a stop. */
  private CompletableFuture<?> setStoppedByUser(boolean isStopped) {
    synchronized (stopMarkerLock) {
      try {
        if (!isStopped) {
          Files.deleteIfExists(stopMarker);
        } else if (supervisor.isServing()) {
          Files.createDirectories(stateDirectory);
          Files.write(stopMarker, new byte[0], CREATE, WRITE, SYNC);
        }
      } catch (IOException e) {
        throw Disk.writeFailure(stopMarker, 0, e);
      }
      isStoppedByUser = isStopped;
      return isStopped ? halt() : enqueue(this::restartUnlessActive);
    }
  }

  /** True if there is a run that has neither ended nor begun to drain. */
  private boolean isActive() {
    Status status = health().status();
    return liveRun() != null && status != Status.DRAINING && !status.isFinal();
  }

  private synchronized CompletableFuture<?> halt() {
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

  private synchronized CompletableFuture<?> enqueue(Runnable task) {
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
    boolean isActive = isActive();
    if (isActive && definition.isSameAs(requireNonNull(state.run).definition())) {
      refusedEdit = null;
    } else if (!isActive || !refuse(definition)) {
      restart();
    }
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

  private void restartUnlessActive() {
    if (!isActive()) {
      restart();
    }
  }

  private void restart() {
    refusedEdit = null;
    endRun();
    if (isStoppedByUser || isRetired) {
      return;
    }
    PipelineVersion definition = newest;
    LOG.log(Level.INFO, () -> definition.name() + " is starting, from " + definition.file());
    RunningPipeline running = newPipeline(definition).start();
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
