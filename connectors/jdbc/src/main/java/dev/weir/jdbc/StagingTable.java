package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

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
    this.targetColumns = target.layout().columns().stream().map(Column::name).toList();
    StringJoiner columns = new StringJoiner(", ", " (", ", place integer)");
    for (Column column : target.layout().columns()) {
      columns.add(standIn(column.name()) + " " + column.sqlType());
    }
    this.definition = columns.toString();
    this.name =
        "pg_temp." + Sql.quote("weir " + UUID.nameUUIDFromBytes(definition.getBytes(UTF_8)));
  }

  /** Leaves the table empty. Returns what COPY names, for these columns and then a row's place. */
  String prepare(List<String> columns) throws SQLException {
    Sql.execute(
        connection,
        used
            ? "TRUNCATE " + name
            : "CREATE TEMP TABLE IF NOT EXISTS " + name + definition + " ON COMMIT DELETE ROWS");
    used = true;
    return name + " (" + standIns(columns) + ", place)";
  }

  /** One statement cannot change a row twice, so only the last version of each key is moved. */
  void moveRows(List<String> columns) throws SQLException {
    String key = standIns(target.key());
    String rows =
        key.isEmpty()
            ? name
            : "(SELECT DISTINCT ON (%s) * FROM %s ORDER BY %s, place DESC) AS latest"
                .formatted(key, name, key);
    Sql.execute(
        connection,
        "INSERT INTO %s %s SELECT %s FROM %s ORDER BY place%s"
            .formatted(
                target.sql(),
                Sql.list(columns),
                standIns(columns),
                rows,
                Sql.onConflict(columns, target.key())));
  }

  private String standIns(List<String> columns) {
    return columns.stream().map(this::standIn).collect(joining(", "));
  }

  private String standIn(String column) {
    return "c" + targetColumns.indexOf(column);
  }
}
