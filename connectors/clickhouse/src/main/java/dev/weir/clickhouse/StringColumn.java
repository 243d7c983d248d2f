package dev.weir.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.weir.api.sink.Write;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code String}: a length and the bytes of each value. Offsets are computed only when they are
 * needed.
 */
final class StringColumn implements ColumnBuilder.Scalar {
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
  public Write writer() {
    return form == StringForm.TEXT
        ? new TextWriter(values)
        : (Write.OfObject) value -> values.putString((byte[]) value);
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
    return dataOf(values.seal(), form);
  }

  private record TextWriter(ColumnBuffer values) implements Write.OfText {
    @Override
    public void write(Object value) {
      values.putString((String) value);
    }

    @Override
    public void write(byte[] utf8, int start, int length) {
      values.putString(utf8, start, length);
    }
  }

  static ColumnData dataOf(Chunk values, StringForm form) {
    AtomicReference<int @Nullable []> cache = new AtomicReference<>();
    Supplier<int[]> offsets =
        () ->
            requireNonNull(cache.updateAndGet(known -> known != null ? known : offsetsIn(values)));
    return new ColumnData(
        0,
        List.of(values),
        List.of(),
        row -> form.read(values.stringAt(offsets.get()[row])),
        rows -> dataOf(select(values, offsets.get(), rows), form));
  }

  private static int[] offsetsIn(Chunk values) {
    return IntStream.iterate(0, at -> at < values.size(), values::endOfString).toArray();
  }

  private static Chunk select(Chunk values, int[] offsets, int[] rows) {
    ColumnBuffer kept = new ColumnBuffer();
    for (int row : rows) {
      kept.put(values.bytes(), offsets[row], values.endOfString(offsets[row]) - offsets[row]);
    }
    return kept.seal();
  }
}
