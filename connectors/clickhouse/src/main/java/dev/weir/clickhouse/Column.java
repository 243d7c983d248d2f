package dev.weir.clickhouse;

import dev.weir.api.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What one field of a record fills: a column, or all the arrays of a flattened {@code Nested}.
 *
 * @param hasDefault whether the server stores more than a blank where the field is absent
 * @param nested for a flattened {@code Nested}, the name of each array and the type of its elements
 */
record Column(String name, ColumnType type, boolean hasDefault, Map<String, ColumnType> nested) {

  /** A column as an insert declares it. */
  record Sent(String name, String type, ColumnData data) {}

  Field asField() {
    return type.asField(name).orAbsent();
  }

  /** Whether rows with this field and rows without it need inserts of their own. */
  boolean separatesAbsentRows() {
    return hasDefault && type.nullableName() == null;
  }

  /** The values of rows that all have the field. */
  List<Sent> send(ColumnData data) {
    if (nested.isEmpty()) {
      return List.of(new Sent(name, type.name(), data));
    }
    ArrayColumn.Data array = (ArrayColumn.Data) data;
    List<ColumnData> members = ((TupleColumn.Data) array.elements()).members();
    List<Sent> arrays = new ArrayList<>();
    nested.forEach(
        (member, element) ->
            arrays.add(
                new Sent(
                    name + "." + member,
                    ColumnTypes.array(element).name(),
                    new ArrayColumn.Data(array.ends(), members.get(arrays.size())))));
    return arrays;
  }

  /**
   * The values of rows of which the marked ones lack the field. The server turns a null into the
   * default where the column is not nullable; elsewhere the blanks stand.
   */
  List<Sent> send(ColumnData data, Chunk absent) {
    String nullableName = type.nullableName();
    // With no DEFAULT, the server makes a null into the number 0, which is not these types' blank.
    boolean needsBlank =
        !hasDefault && (type.name().startsWith("Enum") || type.name().equals("Date32"));
    return nullableName == null || needsBlank
        ? send(data)
        : List.of(new Sent(name, nullableName, data.orNull(absent)));
  }
}
