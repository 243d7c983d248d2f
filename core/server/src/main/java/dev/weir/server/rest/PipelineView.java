package dev.weir.server.rest;

import dev.weir.FailureSummary;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Health;
import dev.weir.api.report.Retry;
import dev.weir.api.type.Row;
import dev.weir.server.supervisor.Alert;
import dev.weir.server.supervisor.InvalidFile;
import dev.weir.server.supervisor.ManagedPipeline;
import dev.weir.server.supervisor.ManagedRun;
import dev.weir.server.supervisor.PipelineVersion;
import dev.weir.server.supervisor.TimeSeries.Lag;
import dev.weir.server.supervisor.TimeSeries.Point;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pipeline's state as the API gives it. None of it holds secrets or records' contents. */
final class PipelineView {
  private static final int TREND_SECONDS = 60;

  private PipelineView() {}

  static Row summary(ManagedPipeline pipeline, List<InvalidFile> invalidFiles) {
    PipelineVersion definition = pipeline.definition();
    Health health = pipeline.health();
    ManagedRun run = pipeline.run();
    return Row.of("name", definition.name())
        .with("file", definition.file().toString())
        .with("source", definition.pipeline().file().source().description())
        .with("status", health.status().toString())
        .with("since", health.since())
        .with("started", run == null ? null : run.running().startedAt())
        .with("stopped_by_user", pipeline.isStoppedByUser())
        .with("cause", failure(health.cause()))
        .with("retry", retry(health.retry()))
        .with("alert", alert(pipeline.alertAt(health)))
        .with("open_breakers", run == null ? 0L : run.openBreakers())
        .with("counts", pipeline.counts().toRow())
        .with("rate", rate(pipeline.series().recent()))
        .with("trend", trend(pipeline.series().bySecond()))
        .with("stored_errors", pipeline.storedErrorCount())
        .with("lag", lag(pipeline.lag()))
        .with(
            "file_problems",
            invalidFiles.stream()
                .filter(file -> definition.name().equals(file.pipeline()))
                .flatMap(file -> problems(file).stream())
                .toList());
  }

  static Row invalidFile(InvalidFile file) {
    return Row.of("file", file.file().toString())
        .with("pipeline", file.pipeline())
        .with("problems", problems(file));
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

  private static List<@Nullable Object> column(
      List<Point> points, Function<Point, @Nullable Object> value) {
    return points.stream().<@Nullable Object>map(value).toList();
  }

  private static List<Row> problems(InvalidFile file) {
    return file.problems().stream().map(FailureSummary::of).map(FailureSummary::toRow).toList();
  }

  static @Nullable Row failure(@Nullable WeirException failure) {
    return failure == null ? null : FailureSummary.of(failure).toRow();
  }

  private static @Nullable Row retry(@Nullable Retry retry) {
    return retry == null
        ? null
        : Row.of("stage", retry.stage())
            .with("attempt", retry.attempt())
            .with("delay_seconds", retry.delay().toMillis() / 1e3)
            .with("at", retry.at());
  }

  private static @Nullable Row alert(@Nullable Alert alert) {
    return alert == null
        ? null
        : Row.of("time", alert.time())
            .with("status", alert.status().toString())
            .with("cause", alert.cause().toRow());
  }

  private static Row rate(Point point) {
    return Row.of("read", point.perSecond(point.read()))
        .with("written", point.perSecond(point.written()))
        .with("errors", point.perSecond(point.errors()));
  }

  private static List<@Nullable Object> trend(List<Point> seconds) {
    return column(
        seconds.subList(Math.max(0, seconds.size() - TREND_SECONDS), seconds.size()),
        point -> point.perSecond(point.read()));
  }

  private static Row lag(Lag lag) {
    return Row.of("records", lag.records(), "watermark_age_seconds", lag.watermarkAgeSeconds());
  }
}
