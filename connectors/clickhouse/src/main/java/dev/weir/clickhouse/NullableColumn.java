package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mask of nulls, and a value for every row. It knows the inner column's blank value, so that a
 * null needs no virtual call.
 */
record NullableColumn(Buffer nulls, ColumnBuilder inner, Buffer values, long blankBits, int width)
    implements ColumnBuilder, Write.OrNull {

  static NullableColumn of(Buffer nulls, ColumnBuilder.Scalar inner) {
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
    public void writePrefix(OutputStream out) throws IOException {
      values.writePrefix(out);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
      nulls.writeTo(out);
      values.writeTo(out);
    }

    @Override
    public Stream<Chunk> chunks() {
      return Stream.concat(Stream.of(nulls), values.chunks());
    }
  }
}
