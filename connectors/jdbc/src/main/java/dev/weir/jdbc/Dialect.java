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
 * What differs between databases. Immutable. A {@code table} parameter is the setting's value, and
 * a {@code quotedTable} is that name in SQL.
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
    return new SqliteDialect(url);
  }

  String name();

  /** The sink's {@link dev.weir.api.sink.Sink#destinations()}, from its description and the URL. */
  Set<String> destinations(String description);

  /** Quotes the {@code table} setting, or throws a configuration error. */
  String quoteTable(String table);

  /** Opens an auto-commit connection with durable commits. A check must change nothing. */
  Connection connect(JdbcSettings settings, boolean checkOnly) throws SQLException;

  /** Reads the table's definition, which then cannot change until the transaction ends. */
  TableLayout layoutOf(Connection connection, String table, Type.Struct records)
      throws SQLException;

  /** Whether a unique index has exactly these columns, as an upsert requires. */
  boolean isUniqueBy(Connection connection, String quotedTable, List<String> key)
      throws SQLException;

  /** The collations, in SQL, of a column in the unique indexes. They may differ from its own. */
  List<String> uniqueCollations(Connection connection, String table, String column)
      throws SQLException;

  /**
   * The columns of each unique index that has no expression and no condition. Empty if the user
   * cannot read the table.
   */
  Collection<List<String>> uniqueKeys(Connection connection, String table) throws SQLException;

  /** A SQL condition that each column is identical to one parameter, with null equal to null. */
  String sameValuesCondition(List<JdbcColumn> columns);

  /** A placeholder whose value compares with the column as it would once stored. */
  default String placeholderFor(JdbcColumn column) {
    return "?";
  }

  /** Throws if the user may not create the table. */
  default void requireMayCreate(Connection connection, String table) throws SQLException {}

  String columnTypeFor(Type type);

  /** Whether a column can have exactly this name. */
  boolean isColumnName(String name);

  int maxColumns();

  /**
   * Writes the rows in order, in the table's transaction. Rejects each row that has a value that
   * its column cannot hold. The {@linkplain InsertBatch#firstFailure second attempt}, which may be
   * slower, also rejects each row for which the database reports an error.
   *
   * @throws SQLException if the transaction cannot continue
   */
  void insert(TargetTable table, InsertBatch batch) throws SQLException;

  /** Binds {@linkplain JdbcColumn#parameter columns' parameters} to a statement, in order. */
  default void bind(PreparedStatement statement, List<@Nullable Object> parameters)
      throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameters.get(i));
    }
  }

  /** The id of the open transaction, if the reply to its commit can be lost. */
  default OptionalLong transactionId(Connection connection) throws SQLException {
    return OptionalLong.empty();
  }

  /** Whether the transaction with this {@linkplain #transactionId id} is known to be committed. */
  default boolean isCommitted(Connection connection, long transactionId) throws SQLException {
    return false;
  }

  /** Classifies a failure. The result is a record error only if a row is at fault. */
  WeirException classify(SQLException failure);

  /** Whether a {@linkplain #classify classified} failure is a unique violation. */
  boolean isDuplicate(WeirException failure);
}
