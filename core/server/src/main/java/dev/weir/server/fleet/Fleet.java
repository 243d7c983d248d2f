package dev.weir.server.fleet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.Probes.Readiness;
import dev.weir.RunningPipeline;
import dev.weir.api.error.ErrorField;
import dev.weir.api.report.Health;
import dev.weir.api.report.Status;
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

/** The pipelines of one process, by name. Thread-safe. Closing it drains them all, side by side. */
public final class Fleet implements AutoCloseable {
  private static final int INDEXING_SECONDS = 2;

  private final Role role;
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

  /** What the process is to its pipelines. */
  public enum Role {
    /** It starts them, outlives them, and remembers which a user has stopped. */
    SUPERVISOR,
    /** It has started one, and ends with that run. */
    RUNNER
  }

  public Fleet(Role role, Path dataDirectory) {
    this.role = role;
    this.dataDirectory = dataDirectory;
    long millis = TimeSeries.INTERVAL.toMillis();
    var _ = sampler.scheduleWithFixedDelay(this::sample, millis, millis, MILLISECONDS);
    var _ = indexer.scheduleWithFixedDelay(this::index, 1, INDEXING_SECONDS, SECONDS);
  }

  public Role role() {
    return role;
  }

  /** Shows a run that the process has started by itself. */
  public void adopt(PipelineVersion definition, RunningPipeline running) {
    managed(definition).lifecycle.adopt(new ManagedRun(definition, running));
  }

  /** In the order of their names. One whose file has gone is listed until it has drained. */
  public List<ManagedPipeline> pipelines() {
    return byName.values().stream().filter(pipeline -> !pipeline.lifecycle.isGone()).toList();
  }

  public ManagedPipeline get(String name) {
    ManagedPipeline pipeline = byName.get(name);
    if (pipeline == null || pipeline.lifecycle.isGone()) {
      throw FleetErrors.PIPELINE_NOT_FOUND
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

  /** One for each file. What keeps a file from loading says more than an older refusal. */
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

  /** A supervisor is ready when all that should be running is. */
  public Readiness readiness() {
    if (role == Role.RUNNER) {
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

  // For the folder's thread

  void define(PipelineVersion definition, CompletableFuture<?> after) {
    managed(definition).lifecycle.define(definition, after);
  }

  /** Completes when the pipeline has drained. */
  CompletableFuture<?> retire(String name) {
    return Objects.requireNonNull(byName.get(name)).lifecycle.retire();
  }

  void reconsiderRefusedEdits() {
    byName.values().forEach(pipeline -> pipeline.lifecycle.reconsider());
  }

  /** Notes how many files will share the heap, and forgets the pipelines that have gone. */
  void expect(int files) {
    fileCount = Math.max(1, files);
    byName.forEach(
        (name, pipeline) -> {
          if (pipeline.lifecycle.isGone()) {
            byName.remove(name);
            pipeline.storedErrors.clear();
          }
        });
  }

  void report(List<InvalidFile> files) {
    unloadable = files;
  }

  private ManagedPipeline managed(PipelineVersion definition) {
    return byName.computeIfAbsent(
        definition.name(),
        _ -> new ManagedPipeline(definition, role, dataDirectory, () -> fileCount));
  }

  /** Files of half the heap's size have an index of about a twentieth of it. */
  private void index() {
    long share = Runtime.getRuntime().maxMemory() / 2 / fileCount;
    pipelines().forEach(pipeline -> pipeline.indexStoredErrors(share));
  }

  private void sample() {
    Instant time = Instant.now();
    byName.values().forEach(pipeline -> pipeline.sample(time, System.nanoTime()));
  }
}
