package dev.weir.clickhouse;

import dev.weir.api.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What one field of a record fills: a column, or all the arrays of a flattened {@code Nested}.
 *
 * @param hasDefault whether the column has a DEFAULT expression, which an absent field must get
 * @param nested for a flattened {@code Nested}, the name of each array and the type of its elements
 */
record TargetColumn(
    String name, NativeType type, boolean hasDefault, Map<String, NativeType> nested) {

  Field asField() {
    return type.asField(name).orAbsent();
  }

  /** Whether rows with this field and rows without it need inserts of their own. */
  boolean needsSeparateInsertIfAbsent() {
    return hasDefault && type.nullableVariant() == null;
  }

  /** Returns the columns to send if every row has the field. */
  List<Insert.Column> toInsertColumns(ColumnData data) {
    if (nested.isEmpty()) {
      return List.of(new Insert.Column(name, type.name(), data));
    }
    Chunk ends = data.chunks().getFirst();
    List<ColumnData> members = data.children().getFirst().children();
    List<Insert.Column> arrays = new ArrayList<>();
    for (Map.Entry<String, NativeType> member : nested.entrySet()) {
      String arrayType = NativeTypes.array(member.getValue()).name();
      ColumnData array = ArrayColumn.dataOf(ends, members.get(arrays.size()));
      arrays.add(new Insert.Column(name + "." + member.getKey(), arrayType, array));
    }
    return arrays;
  }

  /**
   * Returns the columns to send if the marked rows lack the field. Where possible those rows are
   * sent as null, which the server replaces with the default. Otherwise they keep their blank
   * value.
   */
  List<Insert.Column> toInsertColumns(ColumnData data, Chunk absent) {
    String nullableVariant = type.nullableVariant();
    // Without a DEFAULT, the server replaces null with the number 0, which is not the blank value
    // of these types.
    boolean needsBlank =
        !hasDefault && (type.name().startsWith("Enum") || type.name().equals("Date32"));
    if (nullableVariant == null || needsBlank) {
      return toInsertColumns(data);
    }
    // A dictionary needs no mask: its blank rows hold index 0, which a nullable type reads as null.
    ColumnData withNulls =
        type.name().startsWith("LowCardinality") ? data : NullableColumn.dataOf(absent, data);
    return List.of(new Insert.Column(name, nullableVariant, withNulls));
  }
}
