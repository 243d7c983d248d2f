package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code Nullable}: a mask of nulls, and a value for every row. It holds the inner column's blank
 * value, so that writing a null needs no virtual call.
 */
record NullableColumn(
    ColumnBuffer nulls, ColumnBuilder inner, ColumnBuffer values, long blankBits, int width)
    implements ColumnBuilder, Write.OrNull {

  static NullableColumn of(ColumnBuffer nulls, ColumnBuilder.Scalar inner) {
    return new NullableColumn(nulls, inner, inner.values(), inner.blankBits(), inner.width());
  }

  @Override
  public void writeNull() {
    nulls.putByte(1);
    values.putWideInteger(blankBits, width);
  }

  @Override
  public void markPresent() {
    nulls.putByte(0);
  }

  @Override
  public Write value() {
    return inner.writer();
  }

  @Override
  public void writeBlank() {
    writeNull();
  }

  @Override
  public void truncate(int count) {
    nulls.truncate(count);
    inner.truncate(count);
  }

  @Override
  public ColumnData seal() {
    return new Data(nulls.seal(), inner.seal());
  }

  record Data(Chunk nulls, ColumnData values) implements ColumnData {
    @Override
    public @Nullable Object get(int row) {
      return nulls.isSet(row) ? null : values.get(row);
    }

    @Override
    public ColumnData select(int[] rows) {
      return new Data(nulls.select(rows, 1), values.select(rows));
    }

    @Override
    public List<Chunk> ownChunks() {
      return List.of(nulls);
    }

    @Override
    public List<ColumnData> children() {
      return List.of(values);
    }
  }
}
