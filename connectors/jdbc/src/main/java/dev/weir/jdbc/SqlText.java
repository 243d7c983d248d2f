package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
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
final class SqlText {
  private SqlText() {}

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
            .map(column -> Queries.quote(column) + " = excluded." + Queries.quote(column))
            .collect(joining(", "));
    String action = updates.isEmpty() ? "NOTHING" : "UPDATE SET " + updates;
    return " ON CONFLICT " + list(key) + " DO " + action;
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
    Queries.execute(connection, "SAVEPOINT part");
    WeirException refusal = null;
    try {
      writes.run();
    } catch (SQLException failure) {
      refusal = dialect.classify(failure);
      if (refusal.failureClass() != FailureClass.RECORD || !rollBackPart(connection)) {
        throw failure;
      }
    }
    Queries.execute(connection, "RELEASE part");
    return refusal;
  }

  /** False if a trigger or a conflict clause has rolled back the whole transaction. */
  private static boolean rollBackPart(Connection connection) {
    try {
      Queries.execute(connection, "ROLLBACK TO part");
      return true;
    } catch (SQLException _) {
      return false;
    }
  }

  /** The second values of a query's rows, in a list for each first value. */
  static Collection<List<String>> groups(Connection connection, String sql, String table)
      throws SQLException {
    Map<String, List<String>> groups = new LinkedHashMap<>();
    for (var row :
        Queries.query(
            connection, sql, row -> Map.entry(row.getString(1), row.getString(2)), table)) {
      groups.computeIfAbsent(row.getKey(), _ -> new ArrayList<>()).add(row.getValue());
    }
    return groups.values();
  }

  static String list(List<String> names) {
    return names.stream().map(Queries::quote).collect(joining(", ", "(", ")"));
  }
}
