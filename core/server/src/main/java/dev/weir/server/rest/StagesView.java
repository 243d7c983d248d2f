package dev.weir.server.rest;

import dev.weir.api.report.StageCounts;
import dev.weir.api.type.Row;
import dev.weir.engine.plan.Plan;
import dev.weir.server.supervisor.ManagedPipeline;
import dev.weir.server.supervisor.ManagedRun;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.PipelineFile;
import dev.weir.yaml.SinkEntry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pipeline's stages as the API gives them. They come from its file, so they need no run. */
final class StagesView {
  private record Stage(String name, String kind, @Nullable String description) {}

  private StagesView() {}

  /** In the order in which a record meets them. */
  static List<Row> stages(ManagedPipeline pipeline) {
    Map<String, StageCounts> counts = pipeline.counts().stages();
    return layout(pipeline.definition().pipeline()).stream()
        .map(
            stage ->
                Row.of("name", stage.name)
                    .with("kind", stage.kind)
                    .with("description", stage.description)
                    .with("counts", counts(counts.getOrDefault(stage.name, StageCounts.ZERO)))
                    .with("shards", shards(pipeline, stage.name)))
        .toList();
  }

  static List<String> names(ManagedPipeline pipeline) {
    return layout(pipeline.definition().pipeline()).stream().map(Stage::name).toList();
  }

  static Row errorDestination(ManagedPipeline pipeline) {
    PipelineFile file = pipeline.definition().pipeline().file();
    String kind =
        file.errorFiles().isPresent() ? "file" : file.discardsErrors() ? "discard" : "sink";
    return Row.of("kind", kind, "shards", shards(pipeline, Plan.ERRORS_STAGE));
  }

  private static List<Stage> layout(StepPipeline pipeline) {
    List<SinkEntry> sinks = pipeline.file().sinks();
    List<Stage> stages = new ArrayList<>();
    stages.add(new Stage(Plan.DECODE_STAGE, "decode", pipeline.file().format().name()));
    Iterator<String> kinds = pipeline.stepKinds().iterator();
    pipeline.stepNames().forEach(name -> stages.add(new Stage(name, "step", kinds.next())));
    if (sinks.size() > 1 || sinks.getFirst().when() != null) {
      stages.add(new Stage(Plan.ROUTE_STAGE, "route", null));
    }
    sinks.forEach(sink -> stages.add(new Stage(sink.name(), "sink", sink.sink().description())));
    return stages;
  }

  private static Row counts(StageCounts counts) {
    return Row.of("in", counts.inputs())
        .with("passed", counts.passed())
        .with("filtered", counts.filtered())
        .with("skipped", counts.skipped())
        .with("sent_to_error", counts.sentToError())
        .with("emitted", counts.emitted());
  }

  private static List<Row> shards(ManagedPipeline pipeline, String stage) {
    ManagedRun run = pipeline.run();
    return run == null ? List.of() : run.shardsOf(stage).stream().map(StagesView::shard).toList();
  }

  private static Row shard(ManagedRun.Shard shard) {
    return Row.of("shard", (long) shard.index())
        .with("queued_batches", shard.queuedBatches())
        .with("replicas", shard.replicas().stream().map(StagesView::replica).toList());
  }

  private static Row replica(ManagedRun.Replica replica) {
    return Row.of("name", replica.name(), "breaker", replica.isBreakerOpen() ? "open" : "closed");
  }
}
