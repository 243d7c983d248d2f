package dev.weir.clickhouse;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of one column, as the Native format has them. Immutable and thread-safe. */
interface ColumnData {
  /** The plain value that was written. */
  @Nullable Object get(int row);

  /** A copy with these rows, in this order. */
  ColumnData select(int[] rows);

  /** Writes the format versions that precede a column's values, those of nested columns too. */
  default void writePrefix(OutputStream out) throws IOException {}

  void writeTo(OutputStream out) throws IOException;

  /** The memory that it holds. */
  Stream<Chunk> chunks();

  /** These values as a nullable column, in which the rows that the mask marks are null. */
  default ColumnData orNull(Chunk mask) {
    return new NullableColumn.Data(mask, this);
  }

  static void writeLong(OutputStream out, long value) throws IOException {
    out.write(
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array());
  }
}
