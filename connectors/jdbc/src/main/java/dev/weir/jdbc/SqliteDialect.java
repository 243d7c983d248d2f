package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.jdbc.client.Queries;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.sqlite.SQLiteErrorCode;

/** SQLite. It has no users, but builds with encryption take a password. */
record SqliteDialect(Secret url) implements Dialect {
  @Override
  public String name() {
    return "sqlite";
  }

  @Override
  public Set<String> destinations(String description) {
    Path file = SqliteUrl.parse(url.reveal()).file().toAbsolutePath().normalize();
    return Set.of(description + " in " + SqliteUrl.urlOf(file));
  }

  @Override
  public String quoteTable(String table) {
    Settings.require(!table.isBlank() && Queries.isName(table), "table", "must be a name");
    return Queries.quote(table);
  }

  @Override
  public Connection connect(JdbcSettings settings, boolean checkOnly) throws SQLException {
    return SqliteClient.connect(url.reveal(), settings, checkOnly);
  }

  @Override
  public TableLayout layoutOf(Connection connection, String table, Type.Struct records)
      throws SQLException {
    return SqliteColumns.of(connection, table, records);
  }

  /** SQLite checks an upsert's key when it compiles the statement. */
  @Override
  public boolean isUniqueBy(Connection connection, String quotedTable, List<String> key)
      throws SQLException {
    connection.prepareStatement(SqlText.insert(quotedTable, key, 1, List.of())).close();
    try {
      connection.prepareStatement(SqlText.insert(quotedTable, key, 1, key)).close();
      return true;
    } catch (SQLException e) {
      if (SqliteClient.primaryCodeOf(e) == SQLiteErrorCode.SQLITE_ERROR) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public List<String> uniqueCollations(Connection connection, String table, String column)
      throws SQLException {
    String sql =
        """
        SELECT DISTINCT part.coll FROM pragma_index_list(?) AS i, pragma_index_xinfo(i.name) AS part
        WHERE i."unique" AND part."key" AND part.name = ?
        """;
    return Queries.texts(connection, sql, table, column).stream().map(Queries::quote).toList();
  }

  /** A primary key that is the rowid has no index, so it is listed separately. */
  @Override
  public Collection<List<String>> uniqueKeys(Connection connection, String table)
      throws SQLException {
    String sql =
        """
        SELECT 'primary', name FROM pragma_table_info(?1) WHERE pk
        UNION ALL
        SELECT i.seq, part.name FROM pragma_index_list(?1) AS i, pragma_index_info(i.name) AS part
        WHERE i."unique" AND NOT i.partial
          AND NOT EXISTS (SELECT 1 FROM pragma_index_info(i.name) WHERE name IS NULL)
        """;
    return Queries.groups(connection, sql, table);
  }

  @Override
  public String sameValuesCondition(List<JdbcColumn> columns) {
    return "(%s) IS (%s)"
        .formatted(
            columns.stream()
                .map(column -> Queries.quote(column.name()) + " COLLATE BINARY")
                .collect(joining(", ")),
            columns.stream().map(this::placeholderFor).collect(joining(", ")));
  }

  @Override
  public String columnTypeFor(Type type) {
    return switch (type) {
      case Type.Simple.BOOL -> "BOOLEAN";
      case Type.Simple.FLOAT32, Type.Simple.FLOAT64 -> "REAL";
      case Type.Simple.ANY -> "";
      case Type.Int whole when whole.valueClass() == Long.class -> "INTEGER";
      case Type.Bytes _ -> "BLOB";
      default -> "TEXT";
    };
  }

  @Override
  public boolean isColumnName(String name) {
    return Queries.isName(name);
  }

  @Override
  public int maxColumns() {
    return 2_000;
  }

  @Override
  public void insert(TargetTable table, InsertBatch batch) throws SQLException {
    SqliteForeignKeys foreignKeys = new SqliteForeignKeys(table);
    if (batch.firstFailure() != null) {
      foreignKeys.checkEachRow();
    }
    try (SqliteInserts inserts = new SqliteInserts(table, batch)) {
      inserts.write();
    }
    foreignKeys.stopChecking();
  }

  @Override
  public WeirException classify(SQLException failure) {
    return SqliteClient.classify(failure);
  }

  @Override
  public boolean isDuplicate(WeirException failure) {
    String code = failure.field(ErrorField.SERVER_CODE);
    return SQLiteErrorCode.SQLITE_CONSTRAINT_UNIQUE.name().equals(code)
        || SQLiteErrorCode.SQLITE_CONSTRAINT_PRIMARYKEY.name().equals(code);
  }
}
