package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.jdbc.client.Queries;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * A temporary PostgreSQL table that receives a COPY, and from which one INSERT fills the target. It
 * has a column for each of the target's, and {@code place} for the order of the rows.
 *
 * <p>This object serves one transaction. The table is named after its columns and lasts for the
 * session, so that batches do not bloat the system catalogs.
 */
final class StagingTable {

  private final TargetTable target;
  private final List<String> targetColumns;
  private final String definition;
  private final String name;
  private boolean used;

  StagingTable(TargetTable target) {

    this.target = target;
    this.targetColumns = target.layout().names();
    StringJoiner columns = new StringJoiner(", ", " (", ", place integer)");
    for (JdbcColumn column : target.layout().columns()) {
      columns.add(stagingColumn(column.name()) + " " + column.sqlType());
    }
    this.definition = columns.toString();
    this.name =
        "pg_temp." + Queries.quote("weir " + UUID.nameUUIDFromBytes(definition.getBytes(UTF_8)));
  }

  /** Creates or empties the table, and returns its name and column list for a COPY. */
  String prepare(List<String> columns) throws SQLException {
    target.execute(
        used
            ? "TRUNCATE " + name
            : "CREATE TEMP TABLE IF NOT EXISTS " + name + definition + " ON COMMIT DELETE ROWS");
    used = true;
    return name + " (" + stagingColumns(columns) + ", place)";
  }

  void moveRows(List<String> columns) throws SQLException {
    target.execute(insertFrom(name, columns));
  }

  /**
   * Returns the INSERT that fills these columns of the target, in order, from rows that have {@code
   * place} and the {@link #stagingColumn}s. It keeps only the last row of each key, because one
   * statement cannot update a row twice.
   */
  String insertFrom(String rows, List<String> columns) {
    String key = stagingColumns(target.key());
    String latest =
        key.isEmpty()
            ? rows
            : "(SELECT DISTINCT ON (%s) * FROM %s ORDER BY %s, place DESC) AS latest"
                .formatted(key, rows, key);
    return "INSERT INTO %s %s SELECT %s FROM (SELECT * FROM %s ORDER BY place) AS moved%s"
        .formatted(
            target.sql(),
            columns.isEmpty() ? "" : SqlText.list(columns),
            stagingColumns(columns),
            latest,
            SqlText.onConflict(columns, target.key()));
  }

  String stagingColumn(String column) {
    return "c" + targetColumns.indexOf(column);
  }

  private String stagingColumns(List<String> columns) {
    return columns.stream().map(this::stagingColumn).collect(joining(", "));
  }
}
