package dev.weir.api.source;

import dev.weir.api.error.WeirException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  /** Of a change stream: every table that a {@link Change} of this run may name. Never blocks. */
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
   * A payload that shows the input's schema, where one can be had quickly and without taking it
   * from the readers: the first of the first file. Called on an I/O thread.
   */
  default @Nullable Payload peek() {
    return null;
  }

  /**
   * As {@link #peek}, for every input that may have a schema of its own, such as each file. The
   * stream reads them as it is consumed, and leaves out those that cannot be read.
   */
  default Stream<Payload> peekEach() {
    return Stream.empty();
  }

  /**
   * The first payload of each input that may have a schema of its own, such as each file, so that
   * the engine can check the pipeline's types at start. The readers still give these payloads.
   * Called on an I/O thread. The stream reads lazily and may block briefly. It throws if the first
   * input cannot be read, and leaves out any later one that cannot.
   */
  default Stream<Payload> firstPayloads() {
    return Stream.ofNullable(peek());
  }

  /**
   * Says that the pipeline is now recovering from an outage or, with null, no longer is, so that a
   * source can turn its callers away meanwhile. Never blocks.
   */
  default void setOutage(@Nullable WeirException cause) {}

  /** Says that the run is ending, and will poll nothing more. Never blocks. */
  default void stopAdmitting() {}

  /** Called after all readers are closed. */
  @Override
  default void close() {}
}
