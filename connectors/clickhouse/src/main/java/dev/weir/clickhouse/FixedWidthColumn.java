package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A column whose values all take {@code width} bytes. */
record FixedWidthColumn(ColumnBuffer values, int width, long blankBits, Write writer, Reader reader)
    implements ColumnBuilder.Scalar {

  /** Returns the plain value that was written at an offset. Any thread may call it. */
  interface Reader {
    Object read(Chunk data, int offset);
  }

  @Override
  public void truncate(int count) {
    values.truncate(count * width);
  }

  @Override
  public @Nullable IntConsumer repeater() {
    return Long.BYTES % width == 0 ? times -> values.repeatLast(width, times) : null;
  }

  @Override
  public ColumnData seal() {
    return dataOf(values.seal(), width, reader);
  }

  static ColumnData dataOf(Chunk values, int width, Reader reader) {
    return new ColumnData(
        0,
        List.of(values),
        List.of(),
        row -> reader.read(values, row * width),
        rows -> dataOf(values.select(rows, width), width, reader));
  }
}
