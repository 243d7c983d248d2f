package dev.weir.clickhouse;

import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Stream;

/** Values of one width, back to back. */
record FixedWidthData(Chunk values, int width, Reader reader) implements ColumnData {

  interface Reader {
    Object read(Chunk data, int offset);
  }

  @Override
  public Object get(int row) {
    return reader.read(values, row * width);
  }

  @Override
  public ColumnData select(int[] rows) {
    return new FixedWidthData(values.select(rows, width), width, reader);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    values.writeTo(out);
  }

  @Override
  public Stream<Chunk> chunks() {
    return Stream.of(values);
  }
}
