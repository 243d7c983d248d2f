package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code Tuple}: one column for each member. */
record TupleColumn(FieldNames names, List<ColumnBuilder> members)
    implements ColumnBuilder, Write.Fields {

  @Override
  public List<Write> fields() {
    return members.stream().map(ColumnBuilder::writer).toList();
  }

  @Override
  public void writeBlank() {
    members.forEach(ColumnBuilder::writeBlank);
  }

  @Override
  public void truncate(int count) {
    members.forEach(member -> member.truncate(count));
  }

  @Override
  public ColumnData seal() {
    return new Data(names, members.stream().map(ColumnBuilder::seal).toList());
  }

  record Data(FieldNames names, List<ColumnData> members) implements ColumnData {
    @Override
    public Row get(int row) {
      @Nullable Object[] values = new Object[members.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = members.get(i).get(row);
      }
      return Row.wrap(names, values);
    }

    @Override
    public ColumnData select(int[] rows) {
      return new Data(names, members.stream().map(member -> member.select(rows)).toList());
    }

    @Override
    public List<ColumnData> children() {
      return members;
    }
  }
}
