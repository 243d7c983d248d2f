package dev.weir.server.supervisor;

import dev.weir.Pipeline;
import dev.weir.PipelineInternals;
import dev.weir.api.type.Row;
import dev.weir.steps.StepPipeline;
import java.nio.file.Path;

/** A valid version of a pipeline file. {@code version} is a digest of its contents. */
public record PipelineVersion(Path file, String version, StepPipeline pipeline) {
  public String name() {
    return pipeline.file().name();
  }

  boolean isSameAs(PipelineVersion other) {
    return file.equals(other.file) && version.equals(other.version);
  }

  /** A pipeline that shares the heap, and whose failures name a line of the file. */
  Pipeline<Row> newPipeline(int pipelinesInProcess) {
    Pipeline<Row> created = pipeline.pipeline();
    PipelineInternals.shareHeap(created, pipelinesInProcess);
    PipelineInternals.locateFailures(created, pipeline::locate);
    return created;
  }
}
