package dev.weir.api.source;

import dev.weir.api.error.WeirException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source during one run. It is thread-safe, and stays open while its readers are restarted. */
public interface SourceConnection extends AutoCloseable {
  /**
   * Opens one worker's reader at the last committed offsets. That worker calls it at start, and
   * after each failure of its previous reader, which is closed by then. May block.
   */
  SourceReader openReader(int worker, LaneListener listener);

  /** The topics that are read, so that a format can look up their schemas by name. Never blocks. */
  default List<String> topics() {
    return List.of();
  }

  /** For a change stream, every table that a {@link Change} of this run may name. Never blocks. */
  default List<String> tables() {
    return List.of();
  }

  /**
   * Those of the {@link #tables()} whose columns are known. A sink that cannot take one of them is
   * refused at start. Never blocks.
   */
  default List<TableSchema> tableSchemas() {
    return List.of();
  }

  /**
   * The first payload of each input that may have a schema of its own, such as each file, so that
   * the engine can check the pipeline's types at start. The readers still give these payloads.
   * Called on an I/O thread. The stream reads lazily and may block briefly. It throws if the first
   * input cannot be read, and leaves out any later one that cannot.
   */
  default Stream<Payload> firstPayloads() {
    return Stream.empty();
  }

  /**
   * The engine calls this with the cause when it starts to recover from an outage, and with null
   * when it has recovered, so that a source can refuse requests meanwhile. Never blocks.
   */
  default void setOutage(@Nullable WeirException cause) {}

  /** The engine calls this when the run is ending and will poll nothing more. Never blocks. */
  default void stopAdmitting() {}

  /** Called after all readers are closed. */
  @Override
  default void close() {}
}
