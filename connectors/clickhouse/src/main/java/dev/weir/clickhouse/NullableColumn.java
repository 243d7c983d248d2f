package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.util.List;
import java.util.function.IntConsumer;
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
  public @Nullable IntConsumer repeater() {
    IntConsumer ofValues = inner.repeater();
    return ofValues == null ? null : ofValues.andThen(times -> nulls.repeatLast(1, times));
  }

  @Override
  public ColumnData seal() {
    return dataOf(nulls.seal(), inner.seal());
  }

  static ColumnData dataOf(Chunk nulls, ColumnData values) {
    return new ColumnData(
        0,
        List.of(nulls),
        List.of(values),
        row -> nulls.bytes()[row] != 0 ? null : values.get(row),
        rows -> dataOf(nulls.select(rows, 1), values.select(rows)));
  }
}
