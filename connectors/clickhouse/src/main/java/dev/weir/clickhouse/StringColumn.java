package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code String}: a length and the bytes of each value. Offsets are computed only when they are
 * needed.
 */
final class StringColumn implements ColumnBuilder.Scalar, Write.OfObject {
  private final ColumnBuffer values;
  private final StringForm form;

  // The last truncation's count and offset, from which the next one scans.
  private int knownCount;
  private int knownOffset;

  StringColumn(ColumnBuffer values, StringForm form) {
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
  public ColumnBuffer values() {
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
      ColumnBuffer kept = new ColumnBuffer();
      for (int row : rows) {
        kept.put(values.bytes(), starts[row], values.endOfString(starts[row]) - starts[row]);
      }
      return new Data(kept.seal(), form);
    }

    @Override
    public List<Chunk> ownChunks() {
      return List.of(values);
    }

    private synchronized int[] offsets() {
      if (offsets == null) {
        offsets = IntStream.iterate(0, at -> at < values.size(), values::endOfString).toArray();
      }
      return offsets;
    }
  }
}
