package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;

/** The statements that the dialects share. Every name is quoted, and every value is a parameter. */
final class Sql {
  private Sql() {}

  static boolean isName(String name) {
    return name.indexOf(0) < 0 && ValueText.isUnicode(name);
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String createTable(String table, List<String> definitions, List<String> key) {
    String primaryKey = key.isEmpty() ? "" : ", PRIMARY KEY " + list(key);
    return "CREATE TABLE "
        + quote(table)
        + " ("
        + String.join(", ", definitions)
        + primaryKey
        + ")";
  }

  static String addColumn(String table, String definition) {
    return "ALTER TABLE " + quote(table) + " ADD COLUMN " + definition;
  }

  /** With a key, a row that is already there takes the new values of these columns. */
  static String insert(String table, List<String> columns, List<String> key) {
    String into = "INSERT INTO " + quote(table) + " ";
    if (columns.isEmpty()) {
      return into + "DEFAULT VALUES";
    }
    String parameters = String.join(", ", Collections.nCopies(columns.size(), "?"));
    String insert = into + list(columns) + " VALUES (" + parameters + ")";
    if (key.isEmpty()) {
      return insert;
    }
    String updates =
        columns.stream()
            .filter(column -> !key.contains(column))
            .map(column -> quote(column) + " = excluded." + quote(column))
            .collect(joining(", "));
    String action = updates.isEmpty() ? "NOTHING" : "UPDATE SET " + updates;
    return insert + " ON CONFLICT " + list(key) + " DO " + action;
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static String list(List<String> names) {
    return names.stream().map(Sql::quote).collect(joining(", ", "(", ")"));
  }
}
