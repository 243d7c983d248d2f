package dev.weir.api.sink;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A sink that takes rows of plain values. The engine does batching, conversion and retries. */
public abstract class SimpleSink implements Sink {

  /** Makes the writer for one run. Called on an I/O thread, and may block. */
  protected abstract Writer open(SinkContext context);

  /**
   * Called on I/O threads, one call at a time. It outlives outages: after a failure, the next call
   * reconnects.
   */
  public interface Writer extends AutoCloseable {
    /** The columns as they are now, or {@link Type.Struct#OPEN} for any struct. */
    Type.Struct columns();

    /**
     * As {@link Replica#write}. A row's fields have the columns' names and types; an optional one
     * may be absent.
     */
    WriteResult write(List<Row> rows, String token);

    /** As {@link SinkConnection#replacesByKey()}. */
    default boolean replacesByKey() {
      return false;
    }

    /** As {@link Replica#mayOverwrite}. */
    default int[] mayOverwrite(List<Row> rows) {
      return IntStream.range(0, rows.size()).toArray();
    }

    /** As {@link Table#ignoresUnknownFields()}. */
    default boolean ignoresUnknownFields() {
      return false;
    }

    /** As {@link Table#changeLayout()}. */
    default @Nullable ChangeLayout changeLayout() {
      return null;
    }

    /** As {@link Replica#truncate}. */
    default void truncate(String target) {
      throw new UnsupportedOperationException("A sink that applies changes must truncate");
    }

    @Override
    default void close() {}
  }

  @Override
  public final SinkConnection<?> connect(SinkContext context) {
    return new Connection(open(context), description());
  }

  private record Connection(Writer writer, String name)
      implements SinkConnection<RowBlock>, Replica<RowBlock> {

    @Override
    public synchronized Table<RowBlock> describe() {
      return new RowTable(writer.columns(), writer.ignoresUnknownFields(), writer.changeLayout());
    }

    @Override
    public boolean replacesByKey() {
      return writer.replacesByKey();
    }

    @Override
    public List<List<Replica<RowBlock>>> shards() {
      return List.of(List.of(this));
    }

    @Override
    public synchronized WriteResult write(RowBlock block, String token) {
      return writer.write(block.rows(), token);
    }

    @Override
    public synchronized int[] mayOverwrite(RowBlock block) {
      return writer.mayOverwrite(block.rows());
    }

    @Override
    public synchronized void truncate(String target, String token) {
      writer.truncate(target);
    }

    @Override
    public void close() {
      writer.close();
    }
  }
}
