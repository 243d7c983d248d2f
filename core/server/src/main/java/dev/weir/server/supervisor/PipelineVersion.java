package dev.weir.server.supervisor;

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
}
