package dev.weir.server.supervisor;

import dev.weir.api.error.WeirException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file whose current contents are not in use.
 *
 * @param pipeline the pipeline that keeps running with an earlier version of the file, if any
 * @param failure the first problem, with the others as suppressed exceptions
 */
public record InvalidFile(Path file, @Nullable String pipeline, WeirException failure) {

  /** One line for the log. */
  String describe() {
    return file
        + " is not valid"
        + (pipeline == null ? "" : ", so " + pipeline + " stays as it was")
        + ": "
        + failure.getMessage();
  }
}
