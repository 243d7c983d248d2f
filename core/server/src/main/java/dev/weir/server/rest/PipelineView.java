package dev.weir.server.rest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.weir.FailureSummary;
import dev.weir.HistoryEntry;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Counts;
import dev.weir.api.report.Health;
import dev.weir.api.report.Retry;
import dev.weir.api.report.StageCounts;
import dev.weir.api.type.Row;
import dev.weir.engine.plan.Plan;
import dev.weir.server.supervisor.InvalidFile;
import dev.weir.server.supervisor.ManagedPipeline;
import dev.weir.server.supervisor.ManagedRun;
import dev.weir.server.supervisor.PipelineVersion;
import dev.weir.server.supervisor.TimeSeries.Lag;
import dev.weir.server.supervisor.TimeSeries.Point;
import dev.weir.yaml.PipelineFile;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pipeline as the API gives it. None of it holds secrets or records' contents. */
final class PipelineView {
  private static final int TREND_SECONDS = 60;
  private static final String REPLICA_HEALTHY = "etl_sink_replica_healthy";

  private final ManagedPipeline pipeline;
  private final PipelineVersion definition;
  private final PipelineFile file;
  private final @Nullable ManagedRun run;
  private final Counts counts;

  PipelineView(ManagedPipeline pipeline) {
    this.pipeline = pipeline;
    this.definition = pipeline.definition();
    this.file = definition.pipeline().file();
    this.run = pipeline.run();
    this.counts = run == null ? Counts.ZERO : run.running().counts();
  }

  Row summary(List<InvalidFile> invalidFiles) {
    Health health = pipeline.health();
    Lag lag = run == null ? Lag.NONE : run.lag();
    Stream<InvalidFile> edits =
        invalidFiles.stream().filter(each -> file.name().equals(each.pipeline()));
    return Row.of("name", file.name())
        .with("file", definition.file().toString())
        .with("source", file.source().description())
        .with("status", health.status().toString())
        .with("since", health.since())
        .with("started", run == null ? null : run.running().startedAt())
        .with("stopped_by_user", pipeline.isStoppedByUser())
        .with("cause", failure(health.cause()))
        .with("retry", health.retry() == null ? null : retry(health.retry()))
        .with("alert", pipeline.alerts.at(health))
        .with("open_breakers", gauge(REPLICA_HEALTHY).filter(each -> each.getValue() == 0).count())
        .with("counts", counts.toRow())
        .with("rate", rate(pipeline.series.recent()))
        .with("trend", trend(pipeline.series.bySecond()))
        .with("stored_errors", pipeline.storedErrors.count())
        .with(
            "lag",
            Row.of("records", lag.records(), "watermark_age_seconds", lag.watermarkAgeSeconds()))
        .with("file_problems", edits.flatMap(each -> problems(each).stream()).toList());
  }

  Row detail(List<InvalidFile> invalidFiles) {
    String kind =
        file.errorFiles().isPresent() ? "file" : file.discardsErrors() ? "discard" : "sink";
    return summary(invalidFiles)
        .with("time", Instant.now())
        .with("stages", stages())
        .with("error_destination", Row.of("kind", kind, "shards", shards(Plan.ERRORS_STAGE)));
  }

  /** In the order in which a record meets them. They come from the file, so they need no run. */
  List<Row> stages() {
    List<Row> stages = new ArrayList<>();
    stages.add(stage(Plan.DECODE_STAGE, "decode", file.format().name()));
    Iterator<String> kinds = definition.pipeline().stepKinds().iterator();
    definition
        .pipeline()
        .stepNames()
        .forEach(name -> stages.add(stage(name, "step", kinds.next())));
    if (file.sinks().size() > 1 || file.sinks().getFirst().when() != null) {
      stages.add(stage(Plan.ROUTE_STAGE, "route", null));
    }
    file.sinks().forEach(sink -> stages.add(stage(sink.name(), "sink", sink.sink().description())));
    return stages;
  }

  /** The history, grouped by run, newest first. */
  List<Row> runs(int limit) {
    SequencedMap<Instant, List<HistoryEntry>> byRun =
        pipeline.history.read().stream()
            .collect(groupingBy(HistoryEntry::run, LinkedHashMap::new, toList()));
    return byRun.sequencedValues().reversed().stream().limit(limit).map(this::run).toList();
  }

  /** A column for each series, as plotting libraries take them. */
  static Row series(List<Point> points) {
    return Row.of("time", column(points, point -> point.time().toEpochMilli()))
        .with("read", column(points, point -> point.perSecond(point.read())))
        .with("written", column(points, point -> point.perSecond(point.written())))
        .with("errors", column(points, point -> point.perSecond(point.errors())))
        .with("lag_records", column(points, point -> point.lag().records()))
        .with("watermark_age_seconds", column(points, point -> point.lag().watermarkAgeSeconds()));
  }

  static Row invalidFile(InvalidFile file) {
    return Row.of("file", file.file().toString(), "pipeline", file.pipeline())
        .with("problems", problems(file));
  }

  static @Nullable Row failure(@Nullable WeirException failure) {
    return failure == null ? null : FailureSummary.of(failure).toRow();
  }

  /** The first problem of a file has the others as its suppressed exceptions. */
  private static List<Row> problems(InvalidFile file) {
    return Stream.concat(Stream.of(file.failure()), Arrays.stream(file.failure().getSuppressed()))
        .filter(WeirException.class::isInstance)
        .map(each -> FailureSummary.of((WeirException) each).toRow())
        .toList();
  }

  private Row stage(String name, String kind, @Nullable String description) {
    StageCounts stage = counts.stages().getOrDefault(name, StageCounts.ZERO);
    Row outcomes =
        Row.of("in", stage.inputs(), "passed", stage.passed(), "filtered", stage.filtered())
            .with("skipped", stage.skipped())
            .with("sent_to_error", stage.sentToError())
            .with("emitted", stage.emitted());
    return Row.of("name", name, "kind", kind, "description", description, "counts", outcomes)
        .with("shards", shards(name));
  }

  /** Empty until the stage is connected, and after the run. */
  private List<Row> shards(String stage) {
    return gauge("etl_sink_queue_batches")
        .filter(queue -> label(queue, "stage").equals(stage))
        .sorted(Comparator.comparingLong(queue -> Long.parseLong(label(queue, "shard"))))
        .map(queue -> shard(stage, label(queue, "shard"), Math.round(queue.getValue())))
        .toList();
  }

  private Row shard(String stage, String index, long queued) {
    List<Row> replicas =
        gauge(REPLICA_HEALTHY)
            .filter(
                each -> label(each, "stage").equals(stage) && label(each, "shard").equals(index))
            .map(PipelineView::replica)
            .toList();
    return Row.of("shard", Long.parseLong(index), "queued_batches", queued, "replicas", replicas);
  }

  private static Row replica(GaugeDataPointSnapshot healthy) {
    String breaker = healthy.getValue() == 0 ? "open" : "closed";
    return Row.of("name", label(healthy, "replica"), "breaker", breaker);
  }

  private Stream<GaugeDataPointSnapshot> gauge(String name) {
    return run == null ? Stream.empty() : run.gauge(name).stream();
  }

  private static String label(GaugeDataPointSnapshot series, String name) {
    return requireNonNull(series.getLabels().get(name));
  }

  /** A run with no final entry was interrupted, unless it is this process's current run. */
  private Row run(List<HistoryEntry> changes) {
    HistoryEntry last = changes.getLast();
    boolean hasEnded = last.status().isFinal();
    boolean isLive = !hasEnded && run != null && run.running().startedAt().equals(last.run());
    return Row.of("started", last.run())
        .with("ended", hasEnded ? last.time() : null)
        .with("interrupted", !hasEnded && !isLive)
        .with("status", last.status().toString())
        .with("cause", change(last).get("cause"))
        .with("counts", (isLive ? counts : last.counts()).toRow())
        .with("changes", changes.stream().map(PipelineView::change).toList());
  }

  private static Row change(HistoryEntry entry) {
    return Row.of("time", entry.time(), "status", entry.status().toString())
        .with("cause", entry.cause() == null ? null : entry.cause().toRow())
        .with("counts", entry.counts().toRow());
  }

  private static Row retry(Retry retry) {
    return Row.of("stage", retry.stage(), "attempt", retry.attempt())
        .with("delay_seconds", retry.delay().toMillis() / 1e3)
        .with("at", retry.at());
  }

  private static Row rate(Point point) {
    return Row.of("read", point.perSecond(point.read()))
        .with("written", point.perSecond(point.written()))
        .with("errors", point.perSecond(point.errors()));
  }

  private static List<?> trend(List<Point> seconds) {
    return column(
        seconds.subList(Math.max(0, seconds.size() - TREND_SECONDS), seconds.size()),
        point -> point.perSecond(point.read()));
  }

  private static List<?> column(List<Point> points, Function<Point, @Nullable Object> value) {
    return points.stream().<@Nullable Object>map(value).toList();
  }
}
