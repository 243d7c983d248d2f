package dev.weir.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.weir.api.sink.Write;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map, which the Native format holds as an array of pairs. */
record MapColumn(ArrayColumn entries, Write key, Write value)
    implements ColumnBuilder, Write.Entries {
  private static final FieldNames PAIR = FieldNames.of(List.of("key", "value"));

  static MapColumn of(ColumnBuffer ends, ColumnBuilder keys, ColumnBuilder values) {
    ArrayColumn entries = new ArrayColumn(ends, new TupleColumn(PAIR, List.of(keys, values)));
    return new MapColumn(entries, keys.writer(), values.writer());
  }

  @Override
  public void end(int size) {
    entries.end(size);
  }

  @Override
  public void writeBlank() {
    entries.writeBlank();
  }

  @Override
  public void truncate(int count) {
    entries.truncate(count);
  }

  @Override
  public ColumnData seal() {
    return dataOf(entries.seal());
  }

  private static ColumnData dataOf(ColumnData entries) {
    return new ColumnData(
        0,
        List.of(),
        List.of(entries),
        row -> toMap((List<?>) requireNonNull(entries.get(row))),
        rows -> dataOf(entries.select(rows)));
  }

  private static Map<?, ?> toMap(List<?> pairs) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    pairs.stream().map(Row.class::cast).forEach(pair -> map.put(pair.valueAt(0), pair.valueAt(1)));
    return Collections.unmodifiableMap(map);
  }
}
