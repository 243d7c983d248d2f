package dev.weir.jdbc;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is particular to one kind of database. Immutable. A {@code table} is given as the setting
 * spells it, and a {@code quotedTable} as SQL.
 */
interface Dialect {
  static Dialect of(Secret url) {
    if (url.reveal().startsWith(PostgresDialect.PREFIX)) {
      return new PostgresDialect(url);
    }
    Settings.require(
        url.reveal().startsWith(SqliteUrl.PREFIX),
        "url",
        "must start with jdbc:sqlite: or jdbc:postgresql:");
    return new SqliteDialect();
  }

  String name();

  /** The sink's {@link dev.weir.api.sink.Sink#destinations()}, from its URL and description. */
  Set<String> destinations(Secret url, String table);

  /** The {@code table} setting as SQL, or a refusal of it. */
  String quoteTable(String table);

  /**
   * A connection in auto-commit mode, whose commits are durable.
   *
   * @param checkOnly whether it must create and change nothing
   */
  Connection connect(JdbcSettings settings, boolean checkOnly) throws SQLException;

  /** The table as it stays until the transaction ends. */
  Layout layoutOf(Connection connection, String table, Type.Struct records) throws SQLException;

  /** Whether the table is unique by exactly these columns, as an upsert needs. */
  boolean isUniqueBy(Connection connection, String quotedTable, List<String> key)
      throws SQLException;

  /**
   * The collations, as SQL, by which unique indexes compare a column. They need not be the column's
   * own.
   */
  List<String> uniqueCollations(Connection connection, String table, String column)
      throws SQLException;

  /** The columns of each unique index that has no expression or condition, if the user may read. */
  Collection<List<String>> uniqueKeys(Connection connection, String table) throws SQLException;

  /** A condition that these columns are the very same as a parameter each, nulls included. */
  String holdsExactly(List<Column> columns);

  /** A parameter that compares with the column as its value would, once stored. */
  default String placeholderFor(Column column) {
    return "?";
  }

  /** Refuses a missing table that could not be made. */
  default void requireMayCreate(Connection connection, String table) throws SQLException {}

  /** The type of a new column for values of this type. */
  String columnTypeFor(Type type);

  /** Whether a column can have exactly this name. */
  boolean isColumnName(String name);

  int maxColumns();

  /**
   * Writes the rows in order, in the connection's transaction. Those whose values their columns
   * cannot hold are rejected in the batch. At a {@linkplain Batch#earlierRefusal second attempt},
   * which may be slower, so are those that the database refuses.
   *
   * @throws SQLException if the transaction cannot go on
   */
  void insert(Connection connection, TargetTable table, Batch batch) throws SQLException;

  /** Gives a statement a {@linkplain Column#parameter column's parameter}. */
  default void bind(PreparedStatement statement, int index, @Nullable Object parameter)
      throws SQLException {
    statement.setObject(index, parameter);
  }

  /** The id of the open transaction, if the reply to its commit can be lost. */
  default OptionalLong transactionId(Connection connection) throws SQLException {
    return OptionalLong.empty();
  }

  /** Whether the transaction with this {@linkplain #transactionId id} is known to be committed. */
  default boolean isCommitted(Connection connection, long transactionId) throws SQLException {
    return false;
  }

  /** A record error only if a row is at fault. */
  WeirException classify(SQLException failure);

  /** Whether a {@linkplain #classify classified} failure is a unique index's refusal. */
  boolean isDuplicate(WeirException failure);
}
