package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.util.List;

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
    return dataOf(names, members.stream().map(ColumnBuilder::seal).toList());
  }

  static ColumnData dataOf(FieldNames names, List<ColumnData> members) {
    return new ColumnData(
        0,
        List.of(),
        members,
        row -> Row.wrap(names, members.stream().map(member -> member.get(row)).toArray()),
        rows -> dataOf(names, members.stream().map(member -> member.select(rows)).toList()));
  }
}
