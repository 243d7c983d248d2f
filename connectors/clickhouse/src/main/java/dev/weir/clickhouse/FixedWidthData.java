package dev.weir.clickhouse;

import java.util.List;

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
  public List<Chunk> ownChunks() {
    return List.of(values);
  }
}
