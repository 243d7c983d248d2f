package dev.weir.server.supervisor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.RunningPipeline;
import dev.weir.api.error.ErrorField;
import dev.weir.api.report.Health;
import dev.weir.api.report.Status;
import dev.weir.process.Probes.Readiness;
import dev.weir.toolkit.text.Nearest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;

/** The pipelines of one process, by name. Thread-safe. Closing it drains them all in parallel. */
public final class PipelineSupervisor implements AutoCloseable {
  private static final int INDEXING_SECONDS = 2;

  private final Command command;
  private final Path dataDirectory;
  private final Map<String, ManagedPipeline> byName = new ConcurrentSkipListMap<>();
  private final ScheduledExecutorService sampler =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("weir-sampler").factory());
  private final ScheduledExecutorService indexer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("weir-error-indexer").factory());
  private volatile List<InvalidFile> unloadable = List.of();
  private volatile int fileCount = 1;

  /** The command that the process runs. */
  public enum Command {
    /** {@code weir serve}: it starts them, outlives them, and remembers users' stops. */
    SERVE,
    /** {@code weir run}: the process has started one, and ends when it does. */
    RUN
  }

  public PipelineSupervisor(Command command, Path dataDirectory) {
    this.command = command;
    this.dataDirectory = dataDirectory;
    long millis = TimeSeries.INTERVAL.toMillis();
    var _ = sampler.scheduleWithFixedDelay(this::sample, millis, millis, MILLISECONDS);
    var _ = indexer.scheduleWithFixedDelay(this::index, 1, INDEXING_SECONDS, SECONDS);
  }

  public Command command() {
    return command;
  }

  /** Adds a run that the caller has started. */
  public void adopt(PipelineVersion definition, RunningPipeline running) {
    managed(definition).lifecycle.adopt(new ManagedRun(definition, running));
  }

  /** The pipelines, sorted by name. One whose file was removed is listed until it has drained. */
  public List<ManagedPipeline> pipelines() {
    return byName.values().stream().filter(pipeline -> !pipeline.lifecycle.isRemoved()).toList();
  }

  public ManagedPipeline get(String name) {
    ManagedPipeline pipeline = byName.get(name);
    if (pipeline == null || pipeline.lifecycle.isRemoved()) {
      throw SupervisorErrors.PIPELINE_NOT_FOUND
          .because("no valid file describes a pipeline of that name")
          .with(ErrorField.RESOURCE, name)
          .with(
              ErrorField.REMEDY,
              Nearest.to(name, pipelines().stream().map(ManagedPipeline::name).toList())
                  .map(nearest -> "Did you mean " + nearest + "?")
                  .orElse(null));
    }
    return pipeline;
  }

  /** At most one for each file: a failure to load hides an earlier refused edit. */
  public List<InvalidFile> invalidFiles() {
    List<InvalidFile> files = unloadable;
    Stream<InvalidFile> refused =
        pipelines().stream()
            .map(pipeline -> pipeline.lifecycle.refusedEdit())
            .filter(Objects::nonNull)
            .filter(edit -> files.stream().noneMatch(file -> file.file().equals(edit.file())));
    return Stream.concat(files.stream(), refused)
        .sorted(Comparator.comparing(InvalidFile::file))
        .toList();
  }

  /**
   * Under {@code serve}, the process is ready when every pipeline that should be running is ready.
   */
  public Readiness readiness() {
    if (command == Command.RUN) {
      return Readiness.of(byName.values().iterator().next().health());
    }
    List<String> reasons = new ArrayList<>();
    for (ManagedPipeline pipeline : pipelines()) {
      Health health = pipeline.health();
      boolean isDone = health.status() == Status.FINISHED && health.cause() == null;
      if (!health.isReady() && !isDone && !pipeline.isStoppedByUser()) {
        reasons.add(pipeline.name() + " " + Readiness.of(health).text());
      }
    }
    unloadable.stream()
        .filter(file -> file.pipeline() == null)
        .forEach(file -> reasons.add(file.file().getFileName() + " " + file.failure().code()));
    return new Readiness(reasons.isEmpty(), reasons.isEmpty() ? "ok" : String.join("\n", reasons));
  }

  @Override
  public void close() {
    indexer.shutdown();
    byName.values().stream().map(ManagedPipeline::end).toList().forEach(CompletableFuture::join);
    byName.values().forEach(pipeline -> pipeline.storedErrors.clear());
    sampler.shutdownNow();
  }

  // Called by the thread that scans the folder

  void define(PipelineVersion definition, CompletableFuture<?> after) {
    managed(definition).lifecycle.define(definition, after);
  }

  /** Completes when the pipeline has drained. */
  CompletableFuture<?> retire(String name) {
    return Objects.requireNonNull(byName.get(name)).lifecycle.retire();
  }

  void retryRefusedEdits() {
    byName.values().forEach(pipeline -> pipeline.lifecycle.retryRefusedEdit());
  }

  /** Sets how many pipelines share the heap, and forgets those that have been removed. */
  void setFileCount(int files) {
    fileCount = Math.max(1, files);
    byName.forEach(
        (name, pipeline) -> {
          if (pipeline.lifecycle.isRemoved()) {
            byName.remove(name);
            pipeline.storedErrors.clear();
          }
        });
  }

  void setUnloadable(List<InvalidFile> files) {
    unloadable = files;
  }

  private ManagedPipeline managed(PipelineVersion definition) {
    return byName.computeIfAbsent(
        definition.name(),
        _ -> new ManagedPipeline(definition, command, dataDirectory, () -> fileCount));
  }

  /** Indexes files up to half the heap's size, which takes about a twentieth of the heap. */
  private void index() {
    long share = Runtime.getRuntime().maxMemory() / 2 / fileCount;
    pipelines().forEach(pipeline -> pipeline.indexStoredErrors(share));
  }

  private void sample() {
    Instant time = Instant.now();
    byName.values().forEach(pipeline -> pipeline.sample(time, System.nanoTime()));
  }
}
