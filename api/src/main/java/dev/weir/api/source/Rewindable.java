package dev.weir.api.source;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Source} that keeps its progress in the pipeline's state directory, and can read all its
 * data again. When a pipeline gets a new sink, it uses this to detect that the sink would miss
 * earlier data, and to start over. Calls may block.
 */
public interface Rewindable {
  /** The source as a {@code Rewindable}, or null if it cannot be rewound. */
  static @Nullable Rewindable of(Source source) {
    return source instanceof Rewindable rewindable && rewindable.canRewind() ? rewindable : null;
  }

  /** False if, with its present settings, the source keeps no progress in the state directory. */
  default boolean canRewind() {
    return true;
  }

  /** Whether the next run would skip any data because an earlier run has delivered it. */
  boolean hasProgress(Path stateDirectory);

  /** For a change stream, its tables as a route's condition names them. Never blocks. */
  default List<String> tables() {
    return List.of();
  }

  /** Makes the next run read from the start. Called while the folder is locked. */
  void rewind(Path stateDirectory);
}
