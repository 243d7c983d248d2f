package dev.weir.api.source;

import java.util.List;

/** A source during one run. Thread-safe, and it outlives the restarts of its readers. */
public interface SourceConnection extends AutoCloseable {
  /**
   * Starts reading one worker's share from the last commit. Called by that worker, at start and
   * after each failure of its previous reader, which is closed by then. May block.
   */
  SourceReader openReader(int worker, LaneListener listener);

  /** The topics that are read, where a format can look up their schemas by name. */
  default List<String> topics() {
    return List.of();
  }

  /** Called after all readers are closed. */
  @Override
  default void close() {}
}
