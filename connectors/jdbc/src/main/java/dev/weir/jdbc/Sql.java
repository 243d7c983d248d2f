package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.framing.Encodings;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The statements that the dialects share. A table comes in quotes, other names are quoted here, and
 * every value is a parameter.
 */
final class Sql {
  private Sql() {}

  static boolean isName(String name) {
    return name.indexOf(0) < 0 && Encodings.isUnicode(name);
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String createTable(String table, List<String> definitions, List<String> key) {
    String primaryKey = key.isEmpty() ? "" : ", PRIMARY KEY " + list(key);
    return "CREATE TABLE " + table + " (" + String.join(", ", definitions) + primaryKey + ")";
  }

  static String addColumn(String table, String definition) {
    return "ALTER TABLE " + table + " ADD COLUMN " + definition;
  }

  /** Takes the values of so many rows; of one, if there are no columns. */
  static String insert(String table, List<String> columns, int rows, List<String> key) {
    String into = "INSERT INTO " + table + " ";
    if (columns.isEmpty()) {
      return into + "DEFAULT VALUES";
    }
    String row = "(" + String.join(",", Collections.nCopies(columns.size(), "?")) + ")";
    String values = String.join(",", Collections.nCopies(rows, row));
    return into + list(columns) + " VALUES " + values + onConflict(columns, key);
  }

  /** With a key, a row that is already there takes the new values of these columns. */
  static String onConflict(List<String> columns, List<String> key) {
    if (key.isEmpty()) {
      return "";
    }
    String updates =
        columns.stream()
            .filter(column -> !key.contains(column))
            .map(column -> quote(column) + " = excluded." + quote(column))
            .collect(joining(", "));
    String action = updates.isEmpty() ? "NOTHING" : "UPDATE SET " + updates;
    return " ON CONFLICT " + list(key) + " DO " + action;
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Statements that change the database. */
  interface Writes {
    void run() throws SQLException;
  }

  /**
   * Runs the writes in a savepoint. If they are refused, rolls them back and returns why.
   *
   * @throws SQLException unless a row is at fault and the transaction can go on
   */
  static @Nullable WeirException tryInSavepoint(
      Connection connection, Dialect dialect, Writes writes) throws SQLException {
    execute(connection, "SAVEPOINT part");
    WeirException refusal = null;
    try {
      writes.run();
    } catch (SQLException failure) {
      refusal = dialect.classify(failure);
      if (refusal.failureClass() != FailureClass.RECORD || !rollBackPart(connection)) {
        throw failure;
      }
    }
    execute(connection, "RELEASE part");
    return refusal;
  }

  /** False if a trigger or a conflict clause has rolled back the whole transaction. */
  private static boolean rollBackPart(Connection connection) {
    try {
      execute(connection, "ROLLBACK TO part");
      return true;
    } catch (SQLException _) {
      return false;
    }
  }

  /** The first value of each row of a query. */
  static List<String> texts(Connection connection, String sql, @Nullable String... parameters)
      throws SQLException {
    List<String> texts = new ArrayList<>();
    forEachRow(connection, sql, parameters, row -> texts.add(row.getString(1)));
    return texts;
  }

  /** The second values of a query's rows, in a list for each first value. */
  static Collection<List<String>> groups(Connection connection, String sql, String... parameters)
      throws SQLException {
    Map<String, List<String>> groups = new LinkedHashMap<>();
    forEachRow(
        connection,
        sql,
        parameters,
        row ->
            groups.computeIfAbsent(row.getString(1), _ -> new ArrayList<>()).add(row.getString(2)));
    return groups.values();
  }

  private interface RowAction {
    void accept(ResultSet row) throws SQLException;
  }

  private static void forEachRow(
      Connection connection, String sql, @Nullable String[] parameters, RowAction action)
      throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        query.setString(i + 1, parameters[i]);
      }
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          action.accept(rows);
        }
      }
    }
  }

  static String list(List<String> names) {
    return names.stream().map(Sql::quote).collect(joining(", ", "(", ")"));
  }
}
