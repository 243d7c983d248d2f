package dev.weir.server.rest;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import dev.weir.server.supervisor.InvalidFile;
import dev.weir.server.supervisor.ManagedPipeline;
import dev.weir.server.supervisor.PipelineSupervisor;
import dev.weir.server.supervisor.TimeSeries;
import dev.weir.steps.Preview;
import dev.weir.steps.StepPipeline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The operations that show, start and stop pipelines. */
final class PipelineRoutes {
  private static final int MAX_RUNS = 1_000;
  private static final int MAX_PREVIEW_RECORDS = 100;
  private static final int MAX_PREVIEWS = 2;

  /** How long to wait for the next record of an unbounded source. */
  private static final Duration PREVIEW_IDLE_TIMEOUT = Duration.ofSeconds(3);

  private final PipelineSupervisor supervisor;
  private final Semaphore previews = new Semaphore(MAX_PREVIEWS);

  PipelineRoutes(PipelineSupervisor supervisor) {
    this.supervisor = supervisor;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get("/pipelines", _ -> overview()),
        ApiRoute.get(
            "/pipelines/{name}", request -> view(request).detail(supervisor.invalidFiles())),
        ApiRoute.post(
            "/pipelines/{name}/start", request -> command(request, ManagedPipeline::start)),
        ApiRoute.post("/pipelines/{name}/stop", request -> command(request, ManagedPipeline::stop)),
        ApiRoute.get(
            "/pipelines/{name}/stages", request -> Row.of("stages", view(request).stages())),
        ApiRoute.get("/pipelines/{name}/series", this::series, "step"),
        ApiRoute.get("/pipelines/{name}/history", this::history, "limit"),
        ApiRoute.get("/pipelines/{name}/preview", this::preview, "limit"));
  }

  private Row overview() {
    List<InvalidFile> invalid = supervisor.invalidFiles();
    Stream<PipelineView> views = supervisor.pipelines().stream().map(PipelineView::new);
    return Row.of("time", Instant.now(), "command", supervisor.isServing() ? "serve" : "run")
        .with("pipelines", views.map(view -> view.summary(invalid)).toList())
        .with("invalid_files", invalid.stream().map(PipelineView::invalidFile).toList());
  }

  private Row command(ApiRequest request, Consumer<ManagedPipeline> command) {
    ManagedPipeline pipeline = pipeline(request);
    command.accept(pipeline);
    return new PipelineView(pipeline).detail(supervisor.invalidFiles());
  }

  private Row series(ApiRequest request) {
    TimeSeries series = pipeline(request).series;
    boolean bySecond = request.choice("step", "second", "minute").equals("second");
    return PipelineView.series(bySecond ? series.bySecond() : series.byMinute());
  }

  private Row history(ApiRequest request) {
    return Row.of("runs", view(request).runs(request.number("limit", 50, 1, MAX_RUNS)));
  }

  /** A failure of the source goes in the reply's body, since the request is valid. */
  private Row preview(ApiRequest request) {
    StepPipeline pipeline = pipeline(request).newest().pipeline();
    int limit = request.number("limit", 10, 1, MAX_PREVIEW_RECORDS);
    if (pipeline.file().source().description().equals("stdin")) {
      throw Errors.REQUEST_UNSUPPORTED.because("a preview would take standard input from the run");
    }
    if (!previews.tryAcquire()) {
      throw Errors.QUEUE_SATURATED.because(MAX_PREVIEWS + " previews are under way");
    }
    try {
      Preview preview = pipeline.preview(limit, PREVIEW_IDLE_TIMEOUT);
      return Row.of("stages", preview.stages().stream().map(Preview.Stage::toRow).toList())
          .with("failure", PipelineView.failure(preview.failure()));
    } finally {
      previews.release();
    }
  }

  private PipelineView view(ApiRequest request) {
    return new PipelineView(pipeline(request));
  }

  private ManagedPipeline pipeline(ApiRequest request) {
    return supervisor.get(request.path("name"));
  }
}
