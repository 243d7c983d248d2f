package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.jdbc.client.PostgresClient;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/**
 * A connection that returns values as text in a fixed format, and throws classified failures. Only
 * {@link #abort} is thread-safe.
 */
final class PostgresSession implements AutoCloseable {
  // With row_security off, a policy causes an error instead of silently hiding rows from the
  // snapshot.
  private static final String SET_UP =
      """
      SET IntervalStyle = iso_8601; SET extra_float_digits = 3; SET bytea_output = hex;
      SET row_security = off; SET default_transaction_isolation = 'read committed';
      SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN ('statement_timeout',
        'transaction_timeout', 'idle_session_timeout', 'idle_in_transaction_session_timeout');
      SET wal_sender_timeout =
      """;

  private final PostgresClient client;
  private final Connection connection;

  private PostgresSession(PostgresSourceSettings settings, Properties properties) {
    client = new PostgresClient(settings.url());
    properties.setProperty("binaryTransfer", "false");

    String setUp = SET_UP + Math.clamp(settings.requestTimeout().toMillis(), 1, Integer.MAX_VALUE);
    try {
      connection = client.open(settings, properties, setUp);
    } catch (SQLException e) {
      throw client.classifyRead(e);
    }
  }

  static PostgresSession forQueries(PostgresSourceSettings settings) {
    return new PostgresSession(settings, new Properties());
  }

  /** Opens a session that also accepts replication commands. */
  static PostgresSession forReplication(PostgresSourceSettings settings) {
    Properties properties = new Properties();
    properties.setProperty("replication", "database");
    properties.setProperty("assumeMinServerVersion", "13");
    properties.setProperty("preferQueryMode", "simple");
    try {
      return new PostgresSession(settings, properties);
    } catch (WeirException e) {
      throw e.descriptor().equals(Errors.PERMISSION_DENIED)
          ? e.with(ErrorField.REMEDY, "Let the user replicate: ALTER ROLE name REPLICATION.")
          : e;
    }
  }

  void execute(String sql) {
    try {
      Queries.execute(connection, sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  <T> List<T> query(String sql, Queries.RowMapper<T> mapper, Object... parameters) {
    try {
      return Queries.query(connection, sql, mapper, parameters);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  List<String> texts(String sql, Object... parameters) {
    return query(sql, row -> row.getString(1), parameters);
  }

  boolean isTrue(String condition, Object... parameters) {
    return query("SELECT " + condition, row -> row.getBoolean(1), parameters).getFirst();
  }

  boolean isAtLeast(int majorVersion) {
    return isTrue("current_setting('server_version_num')::int / 10000 >= ?", majorVersion);
  }

  /** Like {@link #query}, with a longer network timeout. */
  <T> List<T> slowQuery(
      Duration timeout, String sql, Queries.RowMapper<T> mapper, Object... parameters) {
    try {
      int usualMillis = connection.getNetworkTimeout();
      connection.setNetworkTimeout(Runnable::run, Math.max(usualMillis, (int) timeout.toMillis()));
      List<T> results = query(sql, mapper, parameters);
      connection.setNetworkTimeout(Runnable::run, usualMillis);
      return results;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  CopyManager copies() throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }

  WeirException failure(SQLException cause) {
    WeirException failure = client.classifyRead(cause);
    return switch (requireNonNullElse(cause.getSQLState(), "")) {
      case "55006" -> client.describe(PostgresErrors.SLOT_IN_USE, cause);
      case "53400" ->
          failure
              .with(ErrorField.REASON, "no replication slot is free, and a snapshot takes a second")
              .with(ErrorField.REMEDY, "Drop unused slots, or raise max_replication_slots.");
      case "55P03" ->
          failure
              .with(
                  ErrorField.REASON,
                  "a table is locked, or a new slot is waiting for an older transaction to end")
              .with(ErrorField.REMEDY, "End that transaction, or raise request_timeout.");
      default -> failure;
    };
  }

  /** Closes the socket, which unblocks any thread that is using the session. */
  void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException _) {
      // It is closed already.
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException _) {
      // The server ends the session when it sees the socket close.
    }
  }
}
