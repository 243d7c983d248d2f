package dev.weir.api.source;

import dev.weir.api.ConnectorContext;
import dev.weir.api.sink.Sink;
import java.util.List;

/** What a source is told when it connects. Thread-safe. */
public interface SourceContext extends ConnectorContext {
  /**
   * Whether the run is a preview. The source must then read from its start to its current end, join
   * no group and ignore commits: it moves, stores and locks nothing.
   */
  default boolean isPreview() {
    return false;
  }

  /** All sinks, including the error destination, so that a source can refuse a loop. */
  default List<Sink> sinks() {
    return List.of();
  }

  /** How many readers run at once. */
  int workers();

  /** Each worker's memory budget. Batches and prefetched data must stay well below it. */
  long workerBudgetBytes();

  /** How the pipeline's format cuts a stream into payloads, for sources that have only bytes. */
  Framing framing();

  /** The name of the pipeline's format, such as {@code json}, or empty if it is not known. */
  default String formatName() {
    return "";
  }

  /** Whether the pipeline returns records to its callers, by {@code respond} or {@code origin}. */
  default boolean responds() {
    return false;
  }
}
