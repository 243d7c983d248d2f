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
 * The target table during one transaction. It maps fields to columns, and with {@code create_table}
 * it creates the table and adds columns. A dry run only simulates those changes.
 */
final class TargetTable {
  private final Connection connection;
  private final JdbcSettings settings;
  private final Dialect dialect;
  private final SinkContext context;
  private final String sql;

  /** If no field is known in advance, the table stays missing until the first row arrives. */
  private TableLayout layout = TableLayout.MISSING;

  private List<String> key = List.of();
  private final Map<String, JdbcColumn> byName = new HashMap<>();
  private Map<String, List<JdbcColumn>> byBindingName = Map.of();
  private final boolean existedBefore;
  private final boolean addsColumns;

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
    if (mayAddColumns()) {
      addKnownFields(context.recordType());
    }
    this.addsColumns = mayAddColumns();
  }

  /**
   * Describes the table to the engine. Key columns are required even if they are nullable, because
   * null matches no key. Columns that were named after the keys of schemaless records are omitted,
   * so that the engine passes those keys on unchanged.
   */
  Type.Struct struct() {
    return new Type.Struct(
        layout.columns().stream()
            .filter(column -> !isNamedByRecords(column))
            .map(column -> requiredIfInKey(column.field()))
            .toList(),
        addsColumns);
  }

  void execute(String statement) throws SQLException {
    Queries.execute(connection, statement);
  }

  Connection connection() {
    return connection;
  }

  Dialect dialect() {
    return dialect;
  }

  /** The {@code table} setting. */
  String name() {
    return settings.table();
  }

  /** The table's name, in quotes. */
  String sql() {
    return sql;
  }

  TableLayout layout() {
    return layout;
  }

  /** False if this transaction created the table, or a dry run simulated that. */
  boolean existedBefore() {
    return existedBefore;
  }

  JdbcColumn column(String name) {
    return requireNonNull(byName.get(name));
  }

  List<String> key() {
    return key;
  }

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
   * Returns the column of each field, after adding any that are new.
   *
   * @throws dev.weir.api.error.WeirException a record error for names that no table could have, and
   *     {@link Errors#SCHEMA_MISMATCH} if the table has changed since the row was encoded
   */
  List<JdbcColumn> columnsFor(FieldNames names) throws SQLException {
    if (addsColumns) {
      addFieldsOfRow(names);
    }
    Map<JdbcColumn, String> filled = new LinkedHashMap<>();
    for (String name : names.asList()) {
      JdbcColumn column = find(name, names);
      if (column == null) {
        throw Errors.SCHEMA_MISMATCH.because("the column is gone").withinKey(name);
      }
      if (isNamedByRecords(column) && !isSpellingOf(name, column)) {
        throw ColumnNameRules.collision(Errors.FIELD_UNKNOWN, name, column.name());
      }
      String other = filled.put(column, name);
      if (other != null) {
        throw ColumnNameRules.collision(Errors.FIELD_UNKNOWN, name, other);
      }
    }
    for (JdbcColumn column : layout.columns()) {
      if (!requiredIfInKey(column.field()).optional() && !filled.containsKey(column)) {
        throw (key.contains(column.name()) ? Errors.FIELD_MISSING : Errors.SCHEMA_MISMATCH)
            .because("the column needs a value")
            .with(ErrorField.FIELD, column.name());
      }
    }
    return List.copyOf(filled.keySet());
  }

  private Field requiredIfInKey(Field field) {
    return key.contains(field.name()) ? Field.of(field.name(), field.type()) : field;
  }

  /** Whether {@link #addFieldsOfRow} may have added the column for a schemaless record's key. */
  private boolean isNamedByRecords(JdbcColumn column) {
    return addsColumns
        && context.isSchemaless()
        && requiredIfInKey(column.field()).optional()
        && column.sqlType().equalsIgnoreCase(dialect.columnTypeFor(Type.ANY))
        && spellingsOf(column.name()).size() == 1;
  }

  /** Whether the name has the same words as the column, or the pipeline itself declares it. */
  private boolean isSpellingOf(String name, JdbcColumn column) {
    return name.equals(column.name())
        || Field.areSameWords(name, column.name())
        || namesOf(context.recordType().fields()).contains(name);
  }

  /** Matches names as the engine does: exactly if possible, and otherwise loosely. */
  private @Nullable JdbcColumn find(String name, FieldNames siblings) {
    JdbcColumn exact = byName.get(name);
    if (exact != null) {
      return exact;
    }
    List<JdbcColumn> loose = spellingsOf(name);
    return loose.size() != 1 || siblings.indexOf(loose.getFirst().name()) >= 0
        ? null
        : loose.getFirst();
  }

  private List<JdbcColumn> spellingsOf(String name) {
    return byBindingName.getOrDefault(Field.bindingName(name), List.of());
  }

  private boolean mayAddColumns() {
    return settings.createTable() && !(settings.ignoreUnknownFields() && layout.exists());
  }

  private void addKnownFields(Type.Struct records) throws SQLException {
    FieldNames names = FieldNames.of(namesOf(records.fields()));
    List<Field> fields = new ArrayList<>(records.fields());
    fields.removeIf(field -> find(field.name(), names) != null);
    if (!layout.exists() && records.open() && !fields.isEmpty()) {
      settings.key().reversed().stream()
          .filter(part -> ColumnNameRules.matches(part, names.asList()).isEmpty())
          .forEachOrdered(part -> fields.addFirst(Field.of(part, Type.ANY)));
    }
    ColumnNameRules.requireStorable(namesOf(fields), layout, dialect, Errors.SCHEMA_MISMATCH);
    add(fields);
  }

  /** Adds columns of any type, because later rows may have other types under these names. */
  private void addFieldsOfRow(FieldNames names) throws SQLException {
    List<String> unknown =
        names.asList().stream().filter(name -> find(name, names) == null).toList();
    if (unknown.isEmpty() && layout.exists()) {
      return;
    }
    ColumnNameRules.requireStorable(unknown, layout, dialect, Errors.FIELD_UNKNOWN);
    if (!layout.exists()
        && (unknown.isEmpty()
            || settings.key().stream()
                .anyMatch(part -> ColumnNameRules.matches(part, unknown).size() != 1))) {
      throw Errors.FIELD_MISSING.because("the row has no fields, or lacks one of the key");
    }
    add(unknown.stream().map(name -> new Field(name, Type.ANY, true, true)).toList());
  }

  /** Creates the table, or adds columns to it, which are null in existing rows. */
  private void add(List<Field> fields) throws SQLException {
    if (fields.isEmpty()) {
      return;
    }
    if (!layout.exists()) {
      key = ColumnNameRules.resolveKey(settings.key(), namesOf(fields), /* tableExists= */ false);
      dialect.requireMayCreate(connection, settings.table());
    }
    if (context.isCheck()) {
      simulateAdding(fields);
      return;
    }
    List<String> definitions = fields.stream().map(this::definitionOf).toList();
    if (layout.exists()) {
      for (String definition : definitions) {
        execute("ALTER TABLE " + sql + " ADD COLUMN " + definition);
      }
    } else {
      String primaryKey = key.isEmpty() ? "" : ", PRIMARY KEY " + SqlText.list(key);
      execute("CREATE TABLE " + sql + " (" + String.join(", ", definitions) + primaryKey + ")");
    }
    load();
  }

  private void simulateAdding(List<Field> fields) {
    List<JdbcColumn> columns = new ArrayList<>(layout.columns());
    for (Field field : fields) {
      Field column = requiredIfInKey(new Field(field.name(), field.type(), true, true));
      String sqlType = dialect.columnTypeFor(field.type());
      columns.add(new JdbcColumn(column, sqlType, false, UnaryOperator.identity()));
    }
    layout = new TableLayout(true, columns, layout.generated(), layout.plain());
  }

  /** Only key columns are NOT NULL, because a later run may bring nulls in any other field. */
  private String definitionOf(Field field) {
    String definition = Queries.quote(field.name()) + " " + dialect.columnTypeFor(field.type());
    return definition.strip() + (key.contains(field.name()) ? " NOT NULL" : "");
  }

  private void load() throws SQLException {
    layout = dialect.layoutOf(connection, settings.table(), context.recordType());
    for (JdbcColumn column : layout.columns()) {
      byName.put(column.name(), column);
    }
    byBindingName =
        layout.columns().stream().collect(groupingBy(column -> Field.bindingName(column.name())));
    if (layout.exists() && !settings.key().isEmpty()) {
      key = ColumnNameRules.resolveKey(settings.key(), layout.names(), /* tableExists= */ true);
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
