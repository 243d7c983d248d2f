package dev.weir.server.supervisor;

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

/** One pipeline of the process, across all its runs and edits. Thread-safe. */
public final class ManagedPipeline {
  final Lifecycle lifecycle;
  final StoredErrorsCache storedErrors;
  private final PipelineSupervisor.Command command;
  private final StopMarker stopMarker;
  private final History history;
  private final AlertCache alerts;
  private final TimeSeries series = new TimeSeries(System.nanoTime());
  private volatile boolean isEnding;
  private volatile @Nullable Long storedErrorCount;

  ManagedPipeline(
      PipelineVersion definition,
      PipelineSupervisor.Command command,
      Path dataDirectory,
      IntSupplier pipelinesInProcess) {
    Path stateDirectory = dataDirectory.resolve(definition.name());
    this.command = command;
    this.stopMarker = new StopMarker(stateDirectory);
    this.history = History.of(dataDirectory, definition.name());
    this.storedErrors =
        new StoredErrorsCache(
            version -> version.newPipeline(pipelinesInProcess.getAsInt()).storedErrors());
    this.alerts = new AlertCache(history);
    boolean isStoppedByUser = command == PipelineSupervisor.Command.SERVE && stopMarker.isSet();
    this.lifecycle = new Lifecycle(definition, stateDirectory, pipelinesInProcess, isStoppedByUser);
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

  /** The counts of the latest run in this process. */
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
    return lifecycle.isStoppedByUser();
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

  /** The count at the last background indexing. Null unless the files are indexed. */
  public @Nullable Long storedErrorCount() {
    return storedErrorCount;
  }

  /** Blocks until a run has started or failed to. A running pipeline is not restarted. */
  public void start() {
    if (command == PipelineSupervisor.Command.SERVE && !isEnding) {
      setStopped(false).join();
    } else if (!lifecycle.isActive()) {
      throw SupervisorErrors.ENDING.because("it ends with this run");
    }
  }

  /** Blocks until the run has delivered what it has read, or has given up on that. */
  public void stop() {
    setStopped(true).join();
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
   * Updates the index of the error files, so that no request has to wait for it. The index is about
   * a tenth of their size, so files larger than {@code maxBytes} are indexed only on request.
   */
  void indexStoredErrors(long maxBytes) {
    try {
      Optional<ErrorFiles> files = definition().pipeline().file().errorFiles();
      storedErrorCount =
          files.isPresent() && files.get().sizeInBytes() <= maxBytes
              ? withStoredErrors(errors -> errors.count(ErrorFilter.ALL))
              : null;
    } catch (WeirException _) {
      // A request for the records will hit the same failure, and report it.
      storedErrorCount = null;
    }
  }

  /** Writes the marker first, so that a crash during the drain does not undo the stop. */
  private synchronized CompletableFuture<?> setStopped(boolean isStopped) {
    if (command == PipelineSupervisor.Command.SERVE) {
      stopMarker.set(isStopped);
    }
    return isStopped ? lifecycle.stop() : lifecycle.start();
  }
}
