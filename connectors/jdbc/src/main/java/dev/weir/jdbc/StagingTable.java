package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * A temporary PostgreSQL table that takes a COPY, from which one INSERT fills the target. It has a
 * column for each of the target's, and one for the rows' order. This object serves one transaction;
 * the table is named for its columns and lasts for the session, which spares the catalog.
 */
final class StagingTable {
  private final Connection connection;
  private final TargetTable target;
  private final List<String> targetColumns;
  private final String definition;
  private final String name;
  private boolean used;

  StagingTable(Connection connection, TargetTable target) {
    this.connection = connection;
    this.target = target;
    this.targetColumns = target.layout().names();
    StringJoiner columns = new StringJoiner(", ", " (", ", place integer)");
    for (Column column : target.layout().columns()) {
      columns.add(standIn(column.name()) + " " + column.sqlType());
    }
    this.definition = columns.toString();
    this.name =
        "pg_temp." + Queries.quote("weir " + UUID.nameUUIDFromBytes(definition.getBytes(UTF_8)));
  }

  /** Leaves the table empty. Returns what COPY names, for these columns and then a row's place. */
  String prepare(List<String> columns) throws SQLException {
    Queries.execute(
        connection,
        used
            ? "TRUNCATE " + name
            : "CREATE TEMP TABLE IF NOT EXISTS " + name + definition + " ON COMMIT DELETE ROWS");
    used = true;
    return name + " (" + standIns(columns) + ", place)";
  }

  void moveRows(List<String> columns) throws SQLException {
    Queries.execute(connection, insertFrom(name, columns));
  }

  /**
   * The statement that fills these columns of the target, in order, from rows that have a {@code
   * place} and their {@link #standIn}s. It cannot change a row twice, so it takes only the last
   * version of each key.
   */
  String insertFrom(String rows, List<String> columns) {
    String key = standIns(target.key());
    String latest =
        key.isEmpty()
            ? rows
            : "(SELECT DISTINCT ON (%s) * FROM %s ORDER BY %s, place DESC) AS latest"
                .formatted(key, rows, key);
    return "INSERT INTO %s %s SELECT %s FROM (SELECT * FROM %s ORDER BY place) AS moved%s"
        .formatted(
            target.sql(),
            columns.isEmpty() ? "" : SqlText.list(columns),
            standIns(columns),
            latest,
            SqlText.onConflict(columns, target.key()));
  }

  String standIn(String column) {
    return "c" + targetColumns.indexOf(column);
  }

  private String standIns(List<String> columns) {
    return columns.stream().map(this::standIn).collect(joining(", "));
  }
}
