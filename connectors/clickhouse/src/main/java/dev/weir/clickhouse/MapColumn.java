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
    return new Data(entries.seal());
  }

  private record Data(ArrayColumn.Data entries) implements ColumnData {
    @Override
    public Object get(int row) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (Object entry : entries.get(row)) {
        Row pair = (Row) requireNonNull(entry);
        map.put(pair.valueAt(0), pair.valueAt(1));
      }
      return Collections.unmodifiableMap(map);
    }

    @Override
    public ColumnData select(int[] rows) {
      return new Data(entries.select(rows));
    }

    @Override
    public List<ColumnData> children() {
      return List.of(entries);
    }
  }
}
