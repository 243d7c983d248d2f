package dev.weir.server.fleet;

import dev.weir.ErrorFiles;
import dev.weir.History;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Counts;
import dev.weir.api.report.Health;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.StoredErrors;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One pipeline of the process, through all its runs and edits. Thread-safe. */
public final class ManagedPipeline {
  final Lifecycle lifecycle;
  final StoredErrorsCache storedErrors;
  private final Fleet.Role role;
  private final StopMarker stopMark;
  private final History history;
  private final AlertCache alerts;
  private final TimeSeries series = new TimeSeries(System.nanoTime());
  private volatile boolean isEnding;
  private volatile @Nullable Long storedErrorCount;

  ManagedPipeline(
      PipelineVersion definition,
      Fleet.Role role,
      Path dataDirectory,
      IntSupplier pipelinesInProcess) {
    Path stateDirectory = dataDirectory.resolve(definition.name());
    this.role = role;
    this.stopMark = new StopMarker(stateDirectory);
    this.history = History.of(dataDirectory, definition.name());
    this.storedErrors =
        new StoredErrorsCache(
            version -> version.newPipeline(pipelinesInProcess.getAsInt()).storedErrors());
    this.alerts = new AlertCache(history);
    boolean isHeld = role == Fleet.Role.SUPERVISOR && stopMark.isSet();
    this.lifecycle = new Lifecycle(definition, stateDirectory, pipelinesInProcess, isHeld);
  }

  public String name() {
    return definition().name();
  }

  /** The version that is running, or else the one that would be started. */
  public PipelineVersion definition() {
    return lifecycle.definition();
  }

  /** The last version of the file that could be loaded, running or not. */
  public PipelineVersion newestDefinition() {
    return lifecycle.newest();
  }

  /** The latest run in this process. */
  public @Nullable ManagedRun run() {
    return lifecycle.run();
  }

  public Health health() {
    return lifecycle.health();
  }

  /** Those of the latest run in this process. */
  public Counts counts() {
    ManagedRun run = run();
    return run == null ? Counts.ZERO : run.running().counts();
  }

  public TimeSeries.Lag lag() {
    ManagedRun run = run();
    return run == null ? TimeSeries.Lag.NONE : run.lag();
  }

  /** The alert that goes with a health of this pipeline. */
  public @Nullable Alert alertAt(Health health) {
    return alerts.at(health);
  }

  public boolean isStoppedByUser() {
    return lifecycle.isHeld();
  }

  public History history() {
    return history;
  }

  public TimeSeries series() {
    return series;
  }

  /** A replay goes through the pipeline's {@link #definition()}. */
  public <T> T withStoredErrors(Function<StoredErrors, T> action) {
    return storedErrors.use(definition(), action);
  }

  /** As of a moment ago. Null unless they are in files that have been read ahead. */
  public @Nullable Long storedErrorCount() {
    return storedErrorCount;
  }

  /** Blocks until a run is under way, or has failed to start. One that is, goes on. */
  public void start() {
    if (role == Fleet.Role.SUPERVISOR && !isEnding) {
      order(false).join();
    } else if (!lifecycle.isFlowing()) {
      throw FleetErrors.ENDING.because("it ends with this run");
    }
  }

  /** Blocks until the run has delivered what it has read, or has given up on that. */
  public void stop() {
    order(true).join();
  }

  CompletableFuture<?> end() {
    isEnding = true;
    return lifecycle.retire();
  }

  void sample(Instant time, long nowNanos) {
    ManagedRun run = run();
    if (run == null) {
      series.sample(time, nowNanos, null, Counts.ZERO, TimeSeries.Lag.NONE);
    } else {
      series.sample(time, nowNanos, run.running().startedAt(), run.running().counts(), run.lag());
    }
  }

  /**
   * Brings the index of the error files up to date, so that no request has to wait for that. It is
   * about a tenth of their size, and is not built unasked for files larger than {@code maxBytes}.
   */
  void indexStoredErrors(long maxBytes) {
    try {
      Optional<ErrorFiles> files = definition().pipeline().file().errorFiles();
      storedErrorCount =
          files.isPresent() && files.get().sizeInBytes() <= maxBytes
              ? withStoredErrors(errors -> errors.count(ErrorFilter.ALL))
              : null;
    } catch (WeirException _) {
      // A request for the records meets the same failure, and reports it.
      storedErrorCount = null;
    }
  }

  /** The mark comes first, so that a crash during the drain does not undo the stop. */
  private synchronized CompletableFuture<?> order(boolean isStop) {
    if (role == Fleet.Role.SUPERVISOR) {
      stopMark.set(isStop);
    }
    return isStop ? lifecycle.stop() : lifecycle.start();
  }
}
