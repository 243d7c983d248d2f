package dev.weir.server.supervisor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.RunningPipeline;
import dev.weir.api.error.ErrorField;
import dev.weir.api.report.Counts;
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
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;

/** The pipelines of one process, by name. Thread-safe. Closing it drains them all in parallel. */
public final class PipelineSupervisor implements AutoCloseable {
  private static final int INDEXING_SECONDS = 2;

  final Path dataDirectory;

  /** How many pipelines share the heap. */
  volatile int fileCount = 1;

  volatile List<InvalidFile> unloadable = List.of();
  private final boolean isServing;
  private final Map<String, ManagedPipeline> byName = new ConcurrentSkipListMap<>();
  private final ScheduledExecutorService timers =
      Executors.newScheduledThreadPool(
          2, Thread.ofPlatform().daemon().name("weir-supervisor-", 1).factory());
  private final Future<?> indexing;

  public PipelineSupervisor(Path dataDirectory, boolean isServing) {
    this.dataDirectory = dataDirectory;
    this.isServing = isServing;
    long millis = TimeSeries.INTERVAL.toMillis();
    var _ = timers.scheduleWithFixedDelay(this::sample, millis, millis, MILLISECONDS);
    this.indexing = timers.scheduleWithFixedDelay(this::index, 1, INDEXING_SECONDS, SECONDS);
  }

  /**
   * True under {@code weir serve}, which starts the pipelines, outlives them and remembers users'
   * stops. False under {@code weir run}, which ends with its one run.
   */
  public boolean isServing() {
    return isServing;
  }

  /** Adds a run that the caller has started. */
  public void adopt(PipelineVersion definition, RunningPipeline running) {
    managed(definition).adopt(new ManagedRun(definition, running, running.report()));
  }

  /** The pipelines, sorted by name. One whose file was removed is listed until it has drained. */
  public List<ManagedPipeline> pipelines() {
    return byName.values().stream().filter(pipeline -> !pipeline.isRemoved()).toList();
  }

  public ManagedPipeline get(String name) {
    ManagedPipeline pipeline = byName.get(name);
    if (pipeline == null || pipeline.isRemoved()) {
      throw ServerErrors.PIPELINE_NOT_FOUND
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
            .map(pipeline -> pipeline.refusedEdit)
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
    if (!isServing) {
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
    indexing.cancel(false);
    byName.values().stream().map(ManagedPipeline::end).toList().forEach(CompletableFuture::join);
    byName.values().forEach(pipeline -> pipeline.storedErrors.clear());
    timers.shutdown();
  }

  /** Sets how many pipelines share the heap, and forgets those that have been removed. */
  void setFileCount(int files) {
    fileCount = Math.max(1, files);
    byName.forEach(
        (name, pipeline) -> {
          if (pipeline.isRemoved()) {
            byName.remove(name);
            pipeline.storedErrors.clear();
          }
        });
  }

  ManagedPipeline managed(PipelineVersion definition) {
    return byName.computeIfAbsent(definition.name(), _ -> new ManagedPipeline(definition, this));
  }

  /**
   * Indexes files up to half the heap's size, which takes about a twentieth of the heap. Most runs
   * of {@code weir run} are never looked at, so there it waits for a client.
   */
  private void index() {
    long share = Runtime.getRuntime().maxMemory() / 2 / fileCount;
    for (ManagedPipeline pipeline : pipelines()) {
      if (isServing || pipeline.storedErrors.hasBeenAsked()) {
        pipeline.storedErrors.index(share);
      }
    }
  }

  private void sample() {
    Instant time = Instant.now();
    for (ManagedPipeline pipeline : byName.values()) {
      ManagedRun run = pipeline.run();
      if (run == null) {
        pipeline.series.sample(time, System.nanoTime(), null, Counts.ZERO, TimeSeries.Lag.NONE);
      } else {
        RunningPipeline running = run.running();
        pipeline.series.sample(
            time, System.nanoTime(), running.startedAt(), running.counts(), run.lag());
      }
    }
  }
}
