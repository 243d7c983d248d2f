package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Strings, each behind its length. Where each starts is worked out only when it is needed. */
final class StringColumn implements ColumnBuilder.Scalar, Write.OfObject {
  private final Buffer values;
  private final StringForm form;

  // The last truncation's count and offset, from which the next one scans.
  private int knownCount;
  private int knownOffset;

  StringColumn(Buffer values, StringForm form) {
    this.values = values;
    this.form = form;
  }

  @Override
  public void write(Object value) {
    if (value instanceof String text) {
      values.putString(text);
    } else {
      values.putString(StringForm.bytesOf(value));
    }
  }

  @Override
  public Buffer values() {
    return values;
  }

  @Override
  public int width() {
    return 1;
  }

  @Override
  public void truncate(int count) {
    Chunk written = values.view();
    for (; knownCount < count; knownCount++) {
      knownOffset = written.endOfString(knownOffset);
    }
    values.truncate(knownOffset);
  }

  @Override
  public ColumnData seal() {
    knownCount = 0;
    knownOffset = 0;
    return new Data(values.seal(), form);
  }

  static final class Data implements ColumnData {
    private final Chunk values;
    private final StringForm form;
    private int @Nullable [] offsets;

    Data(Chunk values, StringForm form) {
      this.values = values;
      this.form = form;
    }

    @Override
    public Object get(int row) {
      return form.read(values.stringAt(offsets()[row]));
    }

    @Override
    public ColumnData select(int[] rows) {
      int[] starts = offsets();
      Buffer kept = new Buffer();
      for (int row : rows) {
        kept.put(values.bytes(), starts[row], values.endOfString(starts[row]) - starts[row]);
      }
      return new Data(kept.seal(), form);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
      values.writeTo(out);
    }

    @Override
    public Stream<Chunk> chunks() {
      return Stream.of(values);
    }

    private synchronized int[] offsets() {
      if (offsets == null) {
        offsets = IntStream.iterate(0, at -> at < values.size(), values::endOfString).toArray();
      }
      return offsets;
    }
  }
}
