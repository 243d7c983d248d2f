package dev.weir.server.fleet;

import dev.weir.api.error.WeirException;
import dev.weir.steps.StepPipeline;
import java.nio.file.Path;

/**
 * A valid version of a pipeline file.
 *
 * @param version tells the file's contents from others that it has had
 */
public record Definition(Path file, String version, StepPipeline pipeline) {
  public String name() {
    return pipeline.file().name();
  }

  /** Adds the line of the step or setting that a failure is about. */
  void locate(WeirException failure) {
    pipeline.file().locate(failure, pipeline.stepNames());
  }

  boolean isSameAs(Definition other) {
    return file.equals(other.file) && version.equals(other.version);
  }
}
