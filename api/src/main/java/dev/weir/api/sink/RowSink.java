package dev.weir.api.sink;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The short form of a sink that takes rows of plain values. The engine converts, batches and
 * retries. A settings record can implement it with one method:
 *
 * {@snippet :
 * record Console(String prefix) implements RowSink {
 *   public Writer open(SinkContext context) {
 *     return (rows, token) -> {
 *       rows.forEach(row -> System.out.println(prefix + row));
 *       return WriteResult.WRITTEN;
 *     };
 *   }
 * }
 * }
 */
public interface RowSink extends Sink {
  /**
   * Makes the writer for one run. Called on an I/O thread, and may block. It is called again after
   * a retryable failure.
   */
  Writer open(SinkContext context);

  @Override
  default SinkConnection<?> connect(SinkContext context) {
    Writer writer = open(context);
    return new RowSinkConnection(writer, requireNonNullElse(writer.name(), description()));
  }

  /**
   * Writes the batches of one run. The engine calls it on I/O threads, one call at a time, and each
   * call may block. The engine keeps the writer during an outage, so a call that follows a failure
   * must reconnect.
   */
  @FunctionalInterface
  interface Writer extends AutoCloseable {
    /**
     * Writes a batch and returns once it is durable, under the rules of {@link Replica#write}. A
     * row's fields have the names and types of {@link #columns()}; an optional one may be absent.
     */
    WriteResult write(List<Row> rows, String token) throws IOException;

    /** The current columns, read at each {@link SinkConnection#describe()}. */
    default Type.Struct columns() {
      return Type.Struct.OPEN;
    }

    /** See {@link Table#ignoresUnknownFields()}. */
    default boolean ignoresUnknownFields() {
      return false;
    }

    /** See {@link Replica#name()}. Null stands for the sink's description. */
    default @Nullable String name() {
      return null;
    }

    /** See {@link SinkConnection#replacesByKey()}. */
    default boolean replacesByKey() {
      return false;
    }

    /** See {@link Replica#mayOverwrite}. */
    default int[] mayOverwrite(List<Row> rows) {
      return IntStream.range(0, rows.size()).toArray();
    }

    /** See {@link Table#changeLayout()}. */
    default @Nullable ChangeLayout changeLayout() {
      return null;
    }

    /** See {@link Replica#truncate}. */
    default void truncate(String target) {
      throw new UnsupportedOperationException("A sink that applies changes must truncate");
    }

    /** Called at the end of the run, possibly while a write that has timed out is still running. */
    @Override
    default void close() {}
  }
}
