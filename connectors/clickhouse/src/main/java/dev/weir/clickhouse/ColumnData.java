package dev.weir.clickhouse;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of one column, as the Native format has them. Immutable and thread-safe. */
interface ColumnData {
  /** The plain value that was written. */
  @Nullable Object get(int row);

  /** A copy with these rows, in this order. */
  ColumnData select(int[] rows);

  /** The bytes that this column holds itself. They are sent before those of its children. */
  default List<Chunk> ownChunks() {
    return List.of();
  }

  /** The columns that are nested in this one, in the order in which they are sent. */
  default List<ColumnData> children() {
    return List.of();
  }

  /** Writes the format versions that precede the values of this column and its children. */
  default void writePrefix(OutputStream out) throws IOException {
    for (ColumnData child : children()) {
      child.writePrefix(out);
    }
  }

  default void writeTo(OutputStream out) throws IOException {
    for (Chunk chunk : ownChunks()) {
      chunk.writeTo(out);
    }
    for (ColumnData child : children()) {
      child.writeTo(out);
    }
  }

  /** All the memory that this column and its children hold. */
  default Stream<Chunk> chunks() {
    return Stream.concat(ownChunks().stream(), children().stream().flatMap(ColumnData::chunks));
  }

  /** These values as a nullable column, in which the rows that the mask marks are null. */
  default ColumnData orNull(Chunk mask) {
    return new NullableColumn.Data(mask, this);
  }

  static void writeLong(OutputStream out, long value) throws IOException {
    out.write(
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array());
  }
}
