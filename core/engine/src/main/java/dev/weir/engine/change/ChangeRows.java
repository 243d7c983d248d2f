package dev.weir.engine.change;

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

/** Adds to the front of each row the fields from which one sink learns what change it is. */
final class ChangeRows {
  private static final Field OPERATION = Field.of(Change.OPERATION_FIELD, Type.TEXT);
  private static final Field TABLE = Field.of("change_table", Type.TEXT);
  private static final Field VERSION = Field.of("change_version", Type.INT64);

  private final FieldAdder ofRows;
  private final FieldAdder ofRemovals;

  /** Computes the value of an added field from the change and its key. */
  private interface FieldValue extends BiFunction<Change, Row, Object> {}

  ChangeRows(Table<?> table) {
    Map<String, FieldValue> added = new LinkedHashMap<>();
    ChangeLayout layout = table.changeLayout();
    switch (layout) {
      case null -> {
        added.put(OPERATION.name(), (change, _) -> change.operation().toString());
        added.put(TABLE.name(), (change, _) -> change.table());
        added.put(VERSION.name(), (change, _) -> change.version());
        added.keySet().removeIf(name -> !table.struct().open() && typeOf(name, table) == null);
      }
      case ByColumns columns -> {
        if (columns.version() != null) {
          added.put(columns.version(), (change, _) -> change.version());
        }
      }
      case ByTarget targets -> {
        Map<String, String> byTable = new LinkedHashMap<>();
        added.put(
            ByTarget.TARGET,
            (change, _) -> byTable.computeIfAbsent(change.table(), targets::targetOf));
        added.put(ByTarget.KEY, (_, key) -> key);
      }
    }
    Map<String, FieldValue> addedToRemovals = new LinkedHashMap<>(added);
    if (layout != null) {
      Object flag = Type.BOOL.equals(typeOf(layout.deleted(), table)) ? true : (Object) 1L;
      addedToRemovals.put(layout.deleted(), (_, _) -> flag);
    }
    this.ofRows = new FieldAdder(added, List.copyOf(addedToRemovals.keySet()));
    this.ofRemovals = new FieldAdder(addedToRemovals, List.copyOf(addedToRemovals.keySet()));
  }

  /** The type of a log of changes to such records. Their fields are optional, for removals. */
  static Type.Struct logOf(Type.Struct records) {
    List<Field> fields = new ArrayList<>(List.of(OPERATION, TABLE, VERSION));
    fields.removeIf(field -> Names.of(records).contains(field.name()));
    records.fields().forEach(field -> fields.add(field.orNull().orAbsent()));
    return new Type.Struct(fields, records.open());
  }

  /** As {@link #logOf(Type.Struct)}, without the added fields that the table lacks. */
  static Type.Struct logOf(Type.Struct records, Table<?> table) {
    List<Field> fields = new ArrayList<>(logOf(records).fields());
    fields.removeIf(
        field -> !Names.of(records).contains(field.name()) && typeOf(field.name(), table) == null);
    return new Type.Struct(fields, records.open());
  }

  boolean hasOperationField() {
    return ofRows.names.contains(OPERATION.name());
  }

  Row of(Change change, Row key, Row row) {
    return ofRows.addTo(change, key, row);
  }

  Row removal(Change change, Row key) {
    return ofRemovals.addTo(change, key, key);
  }

  private static @Nullable Type typeOf(String column, Table<?> table) {
    int index = Names.match(List.of(column), Names.of(table.struct()))[0];
    return index < 0 ? null : table.struct().fields().get(index).type();
  }

  private static final class FieldAdder {
    private final List<String> names;
    private final List<FieldValue> added;
    private final List<String> reserved;
    private final NamesCache<FieldNames> outputNames;

    FieldAdder(Map<String, FieldValue> added, List<String> reserved) {
      this.names = List.copyOf(added.keySet());
      this.added = List.copyOf(added.values());
      this.reserved = reserved.stream().map(Field::bindingName).toList();
      this.outputNames = new NamesCache<>(names.size(), this::outputNamesOf);
    }

    Row addTo(Change change, Row key, Row row) {
      FieldNames withAdded = outputNames.get(row.names());
      if (added.isEmpty()) {
        return row;
      }
      @Nullable Object[] values = new Object[added.size() + row.size()];
      for (int i = 0; i < added.size(); i++) {
        values[i] = added.get(i).apply(change, key);
      }
      for (int i = 0; i < row.size(); i++) {
        values[added.size() + i] = row.valueAt(i);
      }
      return Row.wrap(withAdded, values);
    }

    private FieldNames outputNamesOf(FieldNames fields) {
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
