package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.jdbc.client.DatabaseSettings;
import dev.weir.jdbc.client.JdbcErrors;
import dev.weir.jdbc.client.Queries;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteOpenMode;

/** SQLite. It has no users, but builds with encryption take a password. */
record SqliteDialect(Secret url) implements Dialect {
  /** Large enough for a batch's pages, which would otherwise spill to disk before the commit. */
  private static final int CACHE_KIB = 32 << 10;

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
    Path file = SqliteUrl.parse(url.reveal()).file().toAbsolutePath();
    Settings.require(
        file.getParent() != null && Files.isDirectory(file.getParent()),
        "url",
        "its folder does not exist");
    if (!Files.exists(file) && !settings.createTable()) {
      throw Errors.NOT_FOUND
          .because("the database file does not exist")
          .with(ErrorField.SETTING, "url")
          .with(ErrorField.REMEDY, "Correct the path, or set create_table.");
    }
    // A check leaves out the URL's parameters, since some of them change the file.
    String bareUrl = Files.exists(file) ? SqliteUrl.urlOf(file) : SqliteUrl.PREFIX + ":memory:";
    return checkOnly
        ? open(bareUrl, new SQLiteConfig(), settings)
        : connectToWrite(url.reveal(), settings);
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
      if (primaryCodeOf(e) == SQLiteErrorCode.SQLITE_ERROR) {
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
    List<String> triggers =
        batch.firstFailure() == null ? List.of() : SqliteForeignKeys.createTriggers(table);
    try (SqliteInserts inserts = new SqliteInserts(table, batch)) {
      inserts.write();
    }
    // After a failure, the rollback drops them.
    for (String trigger : triggers) {
      table.execute("DROP TRIGGER temp." + trigger);
    }
  }

  @Override
  public WeirException classify(SQLException thrown) {
    SQLException failure = SqliteForeignKeys.asOriginal(thrown);
    WeirException coded = descriptorOf(failure).causedBy(failure);
    if (coded.descriptor().equals(Errors.STATE_CORRUPTED)) {
      // The code's usual remedy is to remove the file, but this file is the user's data.
      coded.with(ErrorField.REMEDY, "Check that the URL names a SQLite database, or restore it.");
    }
    return failure instanceof SQLiteException known
        ? coded
            .with(ErrorField.SERVER_CODE, known.getResultCode().name())
            .with(ErrorField.REASON, known.getResultCode().message)
        : coded;
  }

  @Override
  public boolean isDuplicate(WeirException failure) {
    String code = failure.field(ErrorField.SERVER_CODE);
    return SQLiteErrorCode.SQLITE_CONSTRAINT_UNIQUE.name().equals(code)
        || SQLiteErrorCode.SQLITE_CONSTRAINT_PRIMARYKEY.name().equals(code);
  }

  private static Connection connectToWrite(String url, JdbcSettings settings) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    // A transaction that reads first would fail to get the write lock, instead of waiting for it.
    config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    config.setGetGeneratedKeys(false);
    // The driver already serialises access to a connection.
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    // The temp store holds the journals of statements and savepoints, which crash recovery does not
    // need.
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    if (!url.contains("cache_size=")) {
      config.setCacheSize(-CACHE_KIB);
    }
    Connection connection = open(url, config, settings);
    try (Statement statement = connection.createStatement()) {
      // The default, FULL, can lose the last commit in a power cut.
      statement.execute("PRAGMA synchronous = EXTRA");
      try (ResultSet main = statement.executeQuery("PRAGMA database_list")) {
        Settings.require(
            main.next() && !main.getString("file").isEmpty(), "url", SqliteUrl.MUST_NAME_A_FILE);
      }
      return connection;
    } catch (SQLException | WeirException e) {
      connection.close();
      throw e;
    }
  }

  private static Connection open(String url, SQLiteConfig config, JdbcSettings settings) {
    Properties properties = config.toProperties();
    // The driver puts its default here, where it would override the URL's parameter.
    properties.remove(SQLiteConfig.Pragma.BUSY_TIMEOUT.pragmaName);
    DatabaseSettings.addCredentials(settings, properties);
    // The driver's message may quote the URL, so its exception is not kept as the cause.
    try {
      return JDBC.createConnection(url, properties);
    } catch (SQLiteException e) {
      throw descriptorOf(e)
          .because("the database file cannot be opened")
          .with(ErrorField.SETTING, "url")
          .with(ErrorField.SERVER_CODE, e.getResultCode().name());
    } catch (SQLException | IllegalArgumentException _) {
      throw Errors.CONFIGURATION_INVALID
          .because("its folder cannot be written, or one of its parameters is wrong")
          .with(ErrorField.SETTING, "url");
    }
  }

  private static ErrorDescriptor descriptorOf(SQLException failure) {
    return switch (primaryCodeOf(failure)) {
      case SQLITE_CONSTRAINT, SQLITE_MISMATCH, SQLITE_TOOBIG -> Errors.SINK_REJECTED;
      case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_PROTOCOL -> JdbcErrors.DATABASE_LOCKED;
      case SQLITE_FULL -> Errors.CAPACITY_EXHAUSTED;
      case SQLITE_CANTOPEN -> Errors.NOT_FOUND;
      case SQLITE_PERM, SQLITE_READONLY, SQLITE_AUTH -> Errors.PERMISSION_DENIED;
      case SQLITE_CORRUPT, SQLITE_NOTADB -> Errors.STATE_CORRUPTED;
      default -> Errors.WRITE_FAILED;
    };
  }

  private static SQLiteErrorCode primaryCodeOf(SQLException failure) {
    return SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xFF);
  }
}
