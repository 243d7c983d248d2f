package dev.weir.server.fleet;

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

  boolean isSameAs(Definition other) {
    return file.equals(other.file) && version.equals(other.version);
  }
}
