package dev.weir.server.rest;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import dev.weir.server.supervisor.InvalidFile;
import dev.weir.server.supervisor.ManagedPipeline;
import dev.weir.server.supervisor.PipelineSupervisor;
import dev.weir.steps.Preview;
import dev.weir.steps.StepPipeline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;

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
        ApiRoute.get("/pipelines/{name}", request -> detail(pipeline(request))),
        ApiRoute.post("/pipelines/{name}/start", this::start),
        ApiRoute.post("/pipelines/{name}/stop", this::stop),
        ApiRoute.get("/pipelines/{name}/stages", this::stages),
        ApiRoute.get("/pipelines/{name}/series", this::series, "step"),
        ApiRoute.get("/pipelines/{name}/history", this::history, "limit"),
        ApiRoute.get("/pipelines/{name}/preview", this::preview, "limit"));
  }

  private Row overview() {
    List<InvalidFile> invalid = supervisor.invalidFiles();
    return Row.of("time", Instant.now())
        .with("command", supervisor.command() == PipelineSupervisor.Command.SERVE ? "serve" : "run")
        .with(
            "pipelines",
            supervisor.pipelines().stream()
                .map(each -> PipelineView.summary(each, invalid))
                .toList())
        .with("invalid_files", invalid.stream().map(PipelineView::invalidFile).toList());
  }

  private Row detail(ManagedPipeline pipeline) {
    return PipelineView.summary(pipeline, supervisor.invalidFiles())
        .with("time", Instant.now())
        .with("stages", StagesView.stages(pipeline))
        .with("error_destination", StagesView.errorDestination(pipeline));
  }

  private Row start(ApiRequest request) {
    ManagedPipeline pipeline = pipeline(request);
    pipeline.start();
    return detail(pipeline);
  }

  private Row stop(ApiRequest request) {
    ManagedPipeline pipeline = pipeline(request);
    pipeline.stop();
    return detail(pipeline);
  }

  private Row stages(ApiRequest request) {
    return Row.of("stages", StagesView.stages(pipeline(request)));
  }

  private Row series(ApiRequest request) {
    ManagedPipeline pipeline = pipeline(request);
    boolean bySecond = request.choice("step", "second", "minute").equals("second");
    return PipelineView.series(
        bySecond ? pipeline.series().bySecond() : pipeline.series().byMinute());
  }

  private Row history(ApiRequest request) {
    return Row.of(
        "runs", HistoryView.runs(pipeline(request), request.number("limit", 50, 1, MAX_RUNS)));
  }

  /** A failure of the source goes in the reply's body, since the request is valid. */
  private Row preview(ApiRequest request) {
    StepPipeline pipeline = pipeline(request).newestDefinition().pipeline();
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

  private ManagedPipeline pipeline(ApiRequest request) {
    return supervisor.get(request.path("name"));
  }
}
