package dev.weir.jdbc;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table as it is during one transaction. It is made and widened here, if that is asked for. */
final class TargetTable {
  private final Connection connection;
  private final JdbcSettings settings;
  private final Dialect dialect;
  private final Type.Struct records;

  /** Empty until the first row comes, if the table is made for open structs. */
  private List<Column> columns = List.of();

  private List<String> key = List.of();
  private final Map<String, Column> byName = new HashMap<>();
  private final Map<String, Column> byBindingName = new HashMap<>();
  private final boolean grows;

  TargetTable(Connection connection, JdbcSettings settings, Dialect dialect, Type.Struct records)
      throws SQLException {
    this.connection = connection;
    this.settings = settings;
    this.dialect = dialect;
    this.records = records;
    load();
    if (columns.isEmpty() && !settings.createTable()) {
      throw Errors.NOT_FOUND
          .because("the database has no such table")
          .with(ErrorField.REMEDY, "Create it, correct its name, or set create_table.");
    }
    boolean ignoresFields = settings.ignoreUnknownFields() && !columns.isEmpty();
    this.grows = settings.createTable() && records.open() && !ignoresFields;
    if (columns.isEmpty() && !records.open()) {
      create(records.fields());
    }
  }

  /** A key's columns are required, whatever the database allows: null is equal to nothing. */
  Type.Struct struct() {
    return new Type.Struct(columns.stream().map(this::fieldOf).toList(), grows);
  }

  List<String> key() {
    return key;
  }

  /**
   * The column of each field, after adding those that are new.
   *
   * @throws dev.weir.api.error.WeirException a record error for names that no table could take, and
   *     {@link Errors#SCHEMA_MISMATCH} if the row was made for a table that has changed since
   */
  List<Column> columnsFor(FieldNames names) throws SQLException {
    if (grows) {
      addColumns(names);
    }
    List<Column> found = new ArrayList<>();
    for (String name : names.asList()) {
      Column column = find(name, names);
      if (column == null) {
        throw Errors.SCHEMA_MISMATCH.because("the column is gone").with(ErrorField.FIELD, name);
      }
      found.add(column);
    }
    Set<Column> filled = new HashSet<>(found);
    if (filled.size() < found.size()) {
      throw Errors.FIELD_UNKNOWN.because("two fields match the same column");
    }
    for (Column column : columns) {
      if (!filled.contains(column) && !fieldOf(column).optional()) {
        throw (key.contains(column.name()) ? Errors.FIELD_MISSING : Errors.SCHEMA_MISMATCH)
            .because("the column needs a value")
            .with(ErrorField.FIELD, column.name());
      }
    }
    return found;
  }

  private Field fieldOf(Column column) {
    Field field = column.field();
    return key.contains(field.name()) ? Field.of(field.name(), field.type()) : field;
  }

  /** Names bind as they do in the engine: exactly if they can, or else loosely. */
  private @Nullable Column find(String name, FieldNames siblings) {
    Column column = byName.getOrDefault(name, byBindingName.get(Field.bindingName(name)));
    boolean taken =
        column != null && !column.name().equals(name) && siblings.indexOf(column.name()) >= 0;
    return taken ? null : column;
  }

  /** Later rows may bring other kinds of value under these names, so the columns take any. */
  private void addColumns(FieldNames names) throws SQLException {
    List<String> unknown =
        names.asList().stream().filter(name -> find(name, names) == null).toList();
    requireStorable(unknown);
    List<Field> fields =
        unknown.stream().map(name -> new Field(name, Type.ANY, true, true)).toList();
    if (columns.isEmpty()) {
      if (fields.isEmpty()
          || settings.key().stream().anyMatch(part -> matches(part, unknown).size() != 1)) {
        throw Errors.FIELD_MISSING.because("the row has no fields, or lacks one of the key");
      }
      create(fields);
    } else if (!fields.isEmpty()) {
      for (Field field : fields) {
        Sql.execute(connection, Sql.addColumn(settings.table(), definitionOf(field)));
      }
      load();
    }
  }

  private void requireStorable(List<String> names) {
    if (!names.stream().allMatch(Sql::isName)) {
      throw Errors.FIELD_UNKNOWN.because("a field's name has a character that no column's can");
    }
    Set<String> folded = new HashSet<>();
    byName.keySet().forEach(name -> folded.add(name.toLowerCase(Locale.ROOT)));
    if (!names.stream().allMatch(name -> folded.add(name.toLowerCase(Locale.ROOT)))) {
      throw Errors.FIELD_UNKNOWN.because("two columns cannot have names that differ only in case");
    }
    if (columns.size() + names.size() > dialect.maxColumns()) {
      throw Errors.FIELD_UNKNOWN.because(
          "a table has at most " + dialect.maxColumns() + " columns");
    }
  }

  private void create(List<Field> fields) throws SQLException {
    key = keyAmong(fields.stream().map(Field::name).toList());
    List<String> definitions = fields.stream().map(this::definitionOf).toList();
    Sql.execute(connection, Sql.createTable(settings.table(), definitions, key));
    load();
  }

  private String definitionOf(Field field) {
    boolean required = key.contains(field.name()) || !(field.nullable() || field.optional());
    String definition = Sql.quote(field.name()) + " " + dialect.columnTypeFor(field.type());
    return definition.strip() + (required ? " NOT NULL" : "");
  }

  private void load() throws SQLException {
    columns = dialect.columnsOf(connection, settings.table(), records);
    for (Column column : columns) {
      byName.put(column.name(), column);
      byBindingName.put(Field.bindingName(column.name()), column);
    }
    if (!columns.isEmpty() && !settings.key().isEmpty()) {
      key = keyAmong(columns.stream().map(Column::name).toList());
      Settings.require(
          dialect.isUniqueBy(connection, settings.table(), key),
          "key",
          "must be the table's primary key, or have a unique index");
    }
  }

  /** The key, as these names spell it. */
  private List<String> keyAmong(List<String> names) {
    List<String> spelled = new ArrayList<>();
    for (String part : settings.key()) {
      List<String> matches = matches(part, names);
      Settings.require(matches.size() == 1, "key", "there is no single column named " + part);
      spelled.addAll(matches);
    }
    return spelled;
  }

  private static List<String> matches(String wanted, List<String> names) {
    String loose = Field.bindingName(wanted);
    return names.contains(wanted)
        ? List.of(wanted)
        : names.stream().filter(name -> Field.bindingName(name).equals(loose)).toList();
  }
}
