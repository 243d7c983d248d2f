package dev.weir.jdbc;

import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A table's definition, from the database's catalog.
 *
 * @param columns the writable columns
 * @param generated the names of the columns that only the database fills
 * @param plain whether COPY has the same effect as INSERT; false for a view, and for a table with
 *     rules or row security
 */
record TableLayout(
    boolean exists, List<JdbcColumn> columns, List<String> generated, boolean plain) {
  static final TableLayout MISSING = new TableLayout(false, List.of(), List.of(), true);

  /**
   * Reads the layout of a table that exists.
   *
   * @param sql a catalog query that takes the table's name, and returns a row for each column with
   *     at least {@code name} and {@code generated}
   */
  static TableLayout query(
      Connection connection,
      String sql,
      String table,
      boolean plain,
      Queries.RowMapper<JdbcColumn> mapper)
      throws SQLException {
    List<JdbcColumn> columns = new ArrayList<>();
    List<String> generated = new ArrayList<>();
    Queries.query(
        connection,
        sql,
        row ->
            row.getBoolean("generated")
                ? generated.add(row.getString("name"))
                : columns.add(mapper.map(row)),
        table);
    return new TableLayout(true, columns, generated, plain);
  }

  List<String> names() {
    return JdbcColumn.namesOf(columns);
  }
}
