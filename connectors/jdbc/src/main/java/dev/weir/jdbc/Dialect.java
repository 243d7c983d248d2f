package dev.weir.jdbc;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What is particular to one kind of database. Immutable. */
interface Dialect {
  static Dialect of(Secret url) {
    Settings.require(
        url.reveal().startsWith("jdbc:sqlite:"), "url", "must start with jdbc:sqlite:");
    return new SqliteDialect();
  }

  String name();

  /** A connection in auto-commit mode, whose commits are durable. */
  Connection connect(JdbcSettings settings) throws SQLException;

  /** The columns that can be written; none if there is no such table. */
  List<Column> columnsOf(Connection connection, String table, Type.Struct records)
      throws SQLException;

  /** Whether the table is unique by exactly these columns, as an upsert needs. */
  boolean isUniqueBy(Connection connection, String table, List<String> key) throws SQLException;

  /** The type of a column that holds every value of this type exactly. */
  String columnTypeFor(Type type);

  int maxColumns();

  /** A record error only if a row is at fault. */
  WeirException classify(SQLException failure);
}
