package dev.weir.engine.output;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.ChangeLayout.ByColumns;
import dev.weir.api.sink.ChangeLayout.ByTarget;
import dev.weir.api.sink.Table;
import dev.weir.api.source.Change;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.NamesCache;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Puts in front of a row the fields by which one sink tells what kind of change it is. */
public final class ChangeRows {
  private static final Field OPERATION = Field.of(Change.OPERATION_FIELD, Type.TEXT);
  private static final Field TABLE = Field.of("change_table", Type.TEXT);
  private static final Field VERSION = Field.of("change_version", Type.INT64);

  private final Marker ofRows;
  private final Marker ofRemovals;

  /** A field's value, from the change and its key. */
  private interface Mark extends BiFunction<Change, Row, Object> {}

  ChangeRows(Table<?> table) {
    Map<String, Mark> marks = new LinkedHashMap<>();
    ChangeLayout layout = table.changeLayout();
    switch (layout) {
      case null -> {
        marks.put(OPERATION.name(), (change, _) -> change.operation().toString());
        marks.put(TABLE.name(), (change, _) -> change.table());
        marks.put(VERSION.name(), (change, _) -> change.version());
        marks.keySet().removeIf(name -> !table.struct().open() && typeOf(name, table) == null);
      }
      case ByColumns columns -> {
        if (columns.version() != null) {
          marks.put(columns.version(), (change, _) -> change.version());
        }
      }
      case ByTarget targets -> {
        Map<String, String> byTable = new LinkedHashMap<>();
        marks.put(
            ByTarget.TARGET,
            (change, _) -> byTable.computeIfAbsent(change.table(), targets::targetOf));
        marks.put(ByTarget.KEY, (_, key) -> key);
      }
    }
    Map<String, Mark> removalMarks = new LinkedHashMap<>(marks);
    if (layout != null) {
      Object flag = Type.BOOL.equals(typeOf(layout.deleted(), table)) ? true : (Object) 1L;
      removalMarks.put(layout.deleted(), (_, _) -> flag);
    }
    this.ofRows = new Marker(marks, List.copyOf(removalMarks.keySet()));
    this.ofRemovals = new Marker(removalMarks, List.copyOf(removalMarks.keySet()));
  }

  /** The type of a log of changes to such records. A removal lacks any of their fields. */
  public static Type.Struct logOf(Type.Struct records) {
    List<Field> fields = new ArrayList<>(List.of(OPERATION, TABLE, VERSION));
    fields.removeIf(field -> Names.of(records).contains(field.name()));
    records.fields().forEach(field -> fields.add(field.orNull().orAbsent()));
    return new Type.Struct(fields, records.open());
  }

  /**
   * As {@link #logOf(Type.Struct)}, without the change's fields that the table has no place for.
   */
  static Type.Struct logOf(Type.Struct records, Table<?> table) {
    List<Field> fields = new ArrayList<>(logOf(records).fields());
    fields.removeIf(
        field -> !Names.of(records).contains(field.name()) && typeOf(field.name(), table) == null);
    return new Type.Struct(fields, records.open());
  }

  /** Whether each row says what its operation is. */
  boolean namesOperation() {
    return ofRows.names.contains(OPERATION.name());
  }

  Row of(Change change, Row key, Row row) {
    return ofRows.mark(change, key, row);
  }

  Row removal(Change change, Row key) {
    return ofRemovals.mark(change, key, key);
  }

  private static @Nullable Type typeOf(String column, Table<?> table) {
    int index = Names.match(List.of(column), Names.of(table.struct()))[0];
    return index < 0 ? null : table.struct().fields().get(index).type();
  }

  private static final class Marker {
    private final List<String> names;
    private final List<Mark> marks;
    private final List<String> reserved;
    private final NamesCache<FieldNames> longerNames;

    Marker(Map<String, Mark> marks, List<String> reserved) {
      this.names = List.copyOf(marks.keySet());
      this.marks = List.copyOf(marks.values());
      this.reserved = reserved.stream().map(Field::bindingName).toList();
      this.longerNames = new NamesCache<>(names.size(), this::lengthen);
    }

    Row mark(Change change, Row key, Row row) {
      FieldNames longer = longerNames.get(row.names());
      if (marks.isEmpty()) {
        return row;
      }
      @Nullable Object[] values = new Object[marks.size() + row.size()];
      for (int i = 0; i < marks.size(); i++) {
        values[i] = marks.get(i).apply(change, key);
      }
      for (int i = 0; i < row.size(); i++) {
        values[marks.size() + i] = row.valueAt(i);
      }
      return Row.wrap(longer, values);
    }

    private FieldNames lengthen(FieldNames fields) {
      for (String field : fields.asList()) {
        if (reserved.contains(Field.bindingName(field))) {
          throw Errors.CONFIGURATION_INVALID
              .because("the sink uses a field of this name for the change itself")
              .with(ErrorField.REMEDY, "Rename the record's field.")
              .within(field);
        }
      }
      List<String> all = new ArrayList<>(names);
      all.addAll(fields.asList());
      return FieldNames.of(all);
    }
  }
}
