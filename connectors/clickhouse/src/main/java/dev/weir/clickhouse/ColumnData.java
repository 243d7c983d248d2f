package dev.weir.clickhouse;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column, as the Native format has them. Immutable and thread-safe.
 *
 * @param version the version of the column's serialization, or 0 if its type has none
 * @param chunks the bytes that the column holds itself, which are sent before its children's
 * @param children the columns that are nested in this one, in the order in which they are sent
 */
record ColumnData(
    long version,
    List<Chunk> chunks,
    List<ColumnData> children,
    IntFunction<@Nullable Object> reader,
    Function<int[], ColumnData> selector) {

  /** The plain value that was written. */
  @Nullable Object get(int row) {
    return reader.apply(row);
  }

  /** A copy with these rows, in this order. */
  ColumnData select(int[] rows) {
    return selector.apply(rows);
  }

  /** All the memory that this column and its children hold. */
  Stream<Chunk> allChunks() {
    return withDescendants().flatMap(column -> column.chunks.stream());
  }

  /** Writes the versions of this column and its children, and then their values. */
  void writeTo(OutputStream out) throws IOException {
    Stream<Chunk> versions =
        withDescendants()
            .filter(column -> column.version != 0)
            .map(column -> Chunk.ofLong(column.version));
    for (Chunk chunk : Stream.concat(versions, allChunks()).toList()) {
      chunk.writeTo(out);
    }
  }

  private Stream<ColumnData> withDescendants() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(ColumnData::withDescendants));
  }
}
