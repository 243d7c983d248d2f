package dev.weir.jdbc;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.jdbc.client.DatabaseSettings;
import dev.weir.jdbc.client.JdbcErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteOpenMode;

/** Opens connections to a SQLite file, and classifies their failures. */
final class SqliteClient {
  /** Large enough for a batch's pages, which would otherwise spill to disk before the commit. */
  private static final int CACHE_KIB = 32 << 10;

  private SqliteClient() {}

  static Connection connect(String url, JdbcSettings settings, boolean checkOnly)
      throws SQLException {
    Path file = SqliteUrl.parse(url).file().toAbsolutePath();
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
    return checkOnly ? connectToCheck(file, settings) : connectToWrite(url, settings);
  }

  /** Leaves out the URL's parameters, since some of them change the file. */
  private static Connection connectToCheck(Path file, JdbcSettings settings) {
    String url = Files.exists(file) ? SqliteUrl.urlOf(file) : SqliteUrl.PREFIX + ":memory:";
    return open(url, new SQLiteConfig(), settings);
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

  static WeirException classify(SQLException thrown) {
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

  static SQLiteErrorCode primaryCodeOf(SQLException failure) {
    return SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xFF);
  }
}
