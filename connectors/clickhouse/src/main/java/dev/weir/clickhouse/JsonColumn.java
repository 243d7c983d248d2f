package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code JSON}, sent as text for the server to parse. Its plain value is that text. */
record JsonColumn(StringColumn texts, TypedPaths paths)
    implements ColumnBuilder.Scalar, Write.OfObject {
  private static final long SENT_AS_TEXT = 1;

  @Override
  public void write(Object value) {
    texts.write(JsonObjects.ofObject(value, paths));
  }

  @Override
  public ColumnBuffer values() {
    return texts.values();
  }

  @Override
  public int width() {
    return 3;
  }

  /** The length 2, and then the empty object. */
  @Override
  public long blankBits() {
    return 2 | '{' << 8 | '}' << 16;
  }

  @Override
  public void truncate(int count) {
    texts.truncate(count);
  }

  @Override
  public ColumnData seal() {
    return new Data(texts.seal());
  }

  private record Data(ColumnData texts) implements ColumnData {
    @Override
    public @Nullable Object get(int row) {
      return texts.get(row);
    }

    @Override
    public ColumnData select(int[] rows) {
      return new Data(texts.select(rows));
    }

    @Override
    public void writePrefix(OutputStream out) throws IOException {
      ColumnData.writeLong(out, SENT_AS_TEXT);
    }

    @Override
    public List<ColumnData> children() {
      return List.of(texts);
    }
  }
}
