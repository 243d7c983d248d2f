package dev.weir.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The table as it is during one transaction. It is made and widened here, if that is asked for. A
 * check only works out what would come of that.
 */
final class TargetTable {
  private final Connection connection;
  private final JdbcSettings settings;
  private final Dialect dialect;
  private final SinkContext context;
  private final String sql;

  /** Missing until the first row comes, if no field is known before. */
  private Layout layout = Layout.MISSING;

  private List<String> key = List.of();
  private final Map<String, Column> byName = new HashMap<>();
  private Map<String, List<Column>> byBindingName = Map.of();
  private final boolean existedBefore;
  private final boolean grows;

  TargetTable(Connection connection, JdbcSettings settings, Dialect dialect, SinkContext context)
      throws SQLException {
    this.connection = connection;
    this.settings = settings;
    this.dialect = dialect;
    this.context = context;
    this.sql = dialect.quoteTable(settings.table());
    load();
    this.existedBefore = layout.exists();
    if (!layout.exists() && !settings.createTable()) {
      throw Errors.NOT_FOUND
          .because("the database has no such table")
          .with(ErrorField.REMEDY, "Create it, correct its name, or set create_table.");
    }
    if (takesNewFields()) {
      addKnownFields(context.recordType());
    }
    this.grows = takesNewFields();
  }

  /**
   * A key's columns are required, whatever the database allows: null is equal to nothing. Columns
   * that are named after records' keys are left out, so that those keys arrive as they are spelled.
   */
  Type.Struct struct() {
    return new Type.Struct(
        layout.columns().stream()
            .filter(column -> !isNamedByRecords(column))
            .map(this::fieldOf)
            .toList(),
        grows);
  }

  /** The {@code table} setting. */
  String name() {
    return settings.table();
  }

  /** The table's name, in quotes. */
  String sql() {
    return sql;
  }

  Layout layout() {
    return layout;
  }

  /** False if this transaction has made the table, or a check only supposes it. */
  boolean existedBefore() {
    return existedBefore;
  }

  Column column(String name) {
    return requireNonNull(byName.get(name));
  }

  List<String> key() {
    return key;
  }

  /** What the database is given for a row's key, column by column. */
  List<@Nullable Object> keyParameters(Row row) {
    List<@Nullable Object> parameters = valuesOf(key, row);
    for (int i = 0; i < key.size(); i++) {
      parameters.set(i, column(key.get(i)).parameter(parameters.get(i)));
    }
    return parameters;
  }

  /** A row's values for these columns, with null for each that it lacks. */
  static List<@Nullable Object> valuesOf(List<String> columns, Row row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (String column : columns) {
      int index = row.names().boundTo(column);
      values.add(index < 0 ? null : row.valueAt(index));
    }
    return values;
  }

  /**
   * The column of each field, after adding those that are new.
   *
   * @throws dev.weir.api.error.WeirException a record error for names that no table could take, and
   *     {@link Errors#SCHEMA_MISMATCH} if the row was made for a table that has changed since
   */
  List<Column> columnsFor(FieldNames names) throws SQLException {
    if (grows) {
      addFieldsOfRow(names);
    }
    Map<Column, String> filled = new LinkedHashMap<>();
    for (String name : names.asList()) {
      Column column = find(name, names);
      if (column == null) {
        throw Errors.SCHEMA_MISMATCH.because("the column is gone").withinKey(name);
      }
      if (isNamedByRecords(column) && !isKnownAs(name, column)) {
        throw ColumnNames.collision(Errors.FIELD_UNKNOWN, name, column.name());
      }
      String rival = filled.put(column, name);
      if (rival != null) {
        throw ColumnNames.collision(Errors.FIELD_UNKNOWN, name, rival);
      }
    }
    for (Column column : layout.columns()) {
      if (!fieldOf(column).optional() && !filled.containsKey(column)) {
        throw (key.contains(column.name()) ? Errors.FIELD_MISSING : Errors.SCHEMA_MISMATCH)
            .because("the column needs a value")
            .with(ErrorField.FIELD, column.name());
      }
    }
    return List.copyOf(filled.keySet());
  }

  private Field fieldOf(Column column) {
    Field field = column.field();
    return key.contains(field.name()) ? Field.of(field.name(), field.type()) : field;
  }

  /** Whether it is a column as {@link #addFieldsOfRow} makes one for a key of a JSON record. */
  private boolean isNamedByRecords(Column column) {
    return grows
        && context.isSchemaless()
        && fieldOf(column).optional()
        && column.sqlType().equalsIgnoreCase(dialect.columnTypeFor(Type.ANY))
        && spellingsOf(column.name()).size() == 1;
  }

  /** A field that the pipeline itself names is no stray key. */
  private boolean isKnownAs(String name, Column column) {
    return name.equals(column.name())
        || Field.areSameWords(name, column.name())
        || namesOf(context.recordType().fields()).contains(name);
  }

  /** Names bind as they do in the engine: exactly if they can, or else loosely. */
  private @Nullable Column find(String name, FieldNames siblings) {
    Column exact = byName.get(name);
    if (exact != null) {
      return exact;
    }
    List<Column> loose = spellingsOf(name);
    return loose.size() != 1 || siblings.indexOf(loose.getFirst().name()) >= 0
        ? null
        : loose.getFirst();
  }

  private List<Column> spellingsOf(String name) {
    return byBindingName.getOrDefault(Field.bindingName(name), List.of());
  }

  private boolean takesNewFields() {
    return settings.createTable() && !(settings.ignoreUnknownFields() && layout.exists());
  }

  private void addKnownFields(Type.Struct records) throws SQLException {
    FieldNames names = FieldNames.of(namesOf(records.fields()));
    List<Field> fields = new ArrayList<>(records.fields());
    fields.removeIf(field -> find(field.name(), names) != null);
    if (!layout.exists() && records.open() && !fields.isEmpty()) {
      settings.key().reversed().stream()
          .filter(part -> ColumnNames.matches(part, names.asList()).isEmpty())
          .forEachOrdered(part -> fields.addFirst(Field.of(part, Type.ANY)));
    }
    ColumnNames.requireStorable(namesOf(fields), layout, dialect, Errors.SCHEMA_MISMATCH);
    add(fields);
  }

  /** Later rows may bring other kinds of value under these names, so the columns take any. */
  private void addFieldsOfRow(FieldNames names) throws SQLException {
    List<String> unknown =
        names.asList().stream().filter(name -> find(name, names) == null).toList();
    if (unknown.isEmpty() && layout.exists()) {
      return;
    }
    ColumnNames.requireStorable(unknown, layout, dialect, Errors.FIELD_UNKNOWN);
    if (!layout.exists()
        && (unknown.isEmpty()
            || settings.key().stream()
                .anyMatch(part -> ColumnNames.matches(part, unknown).size() != 1))) {
      throw Errors.FIELD_MISSING.because("the row has no fields, or lacks one of the key");
    }
    add(unknown.stream().map(name -> new Field(name, Type.ANY, true, true)).toList());
  }

  /** Makes the table, or adds columns to it, in which the rows that it has are null. */
  private void add(List<Field> fields) throws SQLException {
    if (fields.isEmpty()) {
      return;
    }
    if (!layout.exists()) {
      key = ColumnNames.keyAmong(settings.key(), namesOf(fields), /* tableExists= */ false);
      dialect.requireMayCreate(connection, settings.table());
    }
    if (context.isCheck()) {
      assume(fields);
      return;
    }
    List<String> definitions = fields.stream().map(this::definitionOf).toList();
    if (layout.exists()) {
      for (String definition : definitions) {
        Queries.execute(connection, SqlText.addColumn(sql, definition));
      }
    } else {
      Queries.execute(connection, SqlText.createTable(sql, definitions, key));
    }
    load();
  }

  private void assume(List<Field> fields) {
    List<Column> columns = new ArrayList<>(layout.columns());
    for (Field field : fields) {
      Field column = new Field(field.name(), field.type(), !isRequired(field), !isRequired(field));
      columns.add(
          new Column(column, dialect.columnTypeFor(field.type()), false, UnaryOperator.identity()));
    }
    layout = new Layout(true, columns, layout.generated(), layout.plain());
  }

  private String definitionOf(Field field) {
    String definition = Queries.quote(field.name()) + " " + dialect.columnTypeFor(field.type());
    return definition.strip() + (isRequired(field) ? " NOT NULL" : "");
  }

  /** That a field is never null today says nothing of what a later run will bring. */
  private boolean isRequired(Field field) {
    return key.contains(field.name());
  }

  private void load() throws SQLException {
    layout = dialect.layoutOf(connection, settings.table(), context.recordType());
    for (Column column : layout.columns()) {
      byName.put(column.name(), column);
    }
    byBindingName =
        layout.columns().stream().collect(groupingBy(column -> Field.bindingName(column.name())));
    if (layout.exists() && !settings.key().isEmpty()) {
      key = ColumnNames.keyAmong(settings.key(), layout.names(), /* tableExists= */ true);
      Settings.require(
          dialect.isUniqueBy(connection, sql, key),
          "key",
          "must be the table's primary key, or have a unique index");
    }
  }

  private static List<String> namesOf(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }
}
