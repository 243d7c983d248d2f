package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** PostgreSQL 12 and later. */
final class PostgresDialect implements Dialect {
  static final String PREFIX = "jdbc:postgresql:";

  private static final String HOST = "(?:[\\w.-]++|\\[[\\w:.%]++])(?::\\d{1,5})?";

  /** Checked here, because the driver logs a URL that it cannot parse, password and all. */
  private static final Pattern URL =
      Pattern.compile(PREFIX + "//(" + HOST + "(?:," + HOST + ")*+)/[^/?]*+(?:\\?.*+)?");

  /** The server cuts a longer name short. */
  private static final int MAX_NAME_BYTES = 63;

  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  // The driver gives the session the JVM's zone, which defaults and triggers would then see.
  private static final String SESSION =
      """
      SET TIME ZONE 'UTC';
      SET default_transaction_isolation = 'read committed';
      SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off';
      SET lock_timeout =
      """;

  private final String servers;

  PostgresDialect(Secret url) {
    Matcher parts = URL.matcher(url.reveal());
    Settings.require(
        parts.matches(),
        "url",
        "must be like jdbc:postgresql://host:5432/database; user and password are settings of"
            + " their own");
    servers = parts.group(1);
  }

  @Override
  public String name() {
    return "postgresql";
  }

  @Override
  public String quoteTable(String table) {
    List<String> parts = List.of(table.split("\\.", 2));
    Settings.require(
        parts.stream().allMatch(PostgresDialect::isName),
        "table",
        "must be a name or schema.name, each of at most " + MAX_NAME_BYTES + " bytes");
    return parts.stream().map(Sql::quote).collect(joining("."));
  }

  @Override
  public Connection connect(JdbcSettings settings, boolean checkOnly) throws SQLException {
    Connection connection = open(settings);
    try {
      int millis = Math.clamp(settings.requestTimeout().toMillis(), 2, Integer.MAX_VALUE);
      connection.setNetworkTimeout(Runnable::run, millis);
      // The server gives up on a lock before we give up on it, so that no session stays queued.
      Sql.execute(connection, SESSION + millis / 2);
      connection.setReadOnly(checkOnly);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** The URL's parameters win over these properties. */
  private Connection open(JdbcSettings settings) {
    long seconds = Math.ceilDiv(settings.connectTimeout().toMillis(), 1_000);
    String timeout = Integer.toString(Math.clamp(seconds, 1, Integer.MAX_VALUE / 1_000));
    Properties properties = settings.credentials();
    properties.setProperty("connectTimeout", timeout);
    properties.setProperty("socketTimeout", timeout);
    properties.setProperty("socketFactory", WriteTimeoutSockets.class.getName());
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("targetServerType", "preferPrimary");
    properties.setProperty("ApplicationName", "weir");
    try {
      return Objects.requireNonNull(new Driver().connect(settings.url().reveal(), properties));
    } catch (SQLException e) {
      // The driver's words may quote the URL, so neither they nor their exception are kept.
      throw refusalOf(SqlStates.descriptorOf(e))
          .with(ErrorField.SERVER, servers)
          .with(ErrorField.SERVER_CODE, e.getSQLState())
          .with(ErrorField.DETAIL, e.getCause() == null ? null : e.getCause().getClass().getName());
    }
  }

  /** No row is at fault while connecting, and nothing is being written. */
  private static WeirException refusalOf(ErrorDescriptor descriptor) {
    if (descriptor.equals(Errors.SINK_REJECTED) || descriptor.equals(Errors.WRITE_FAILED)) {
      return Errors.CONFIGURATION_INVALID
          .because("the driver or the server refuses one of its parameters")
          .with(ErrorField.SETTING, "url");
    }
    if (descriptor.equals(Errors.NOT_FOUND)) {
      return descriptor.because("the server has no such database");
    }
    return (descriptor.equals(Errors.RESPONSE_TIMEOUT) ? Errors.CONNECTION_TIMEOUT : descriptor)
        .because("no session could be opened");
  }

  @Override
  public Layout layoutOf(Connection connection, String table, Type.Struct records)
      throws SQLException {
    return PostgresColumns.of(connection, quoteTable(table));
  }

  /** The server checks an upsert's key when it plans the statement. */
  @Override
  public boolean isUniqueBy(Connection connection, String table, List<String> key)
      throws SQLException {
    try {
      Sql.execute(
          connection,
          "EXPLAIN INSERT INTO " + table + " DEFAULT VALUES" + Sql.onConflict(key, key));
      return true;
    } catch (SQLException e) {
      if ("42P10".equals(e.getSQLState())) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void requireMayCreate(Connection connection, String table) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement(
            "SELECT has_schema_privilege(coalesce(?, current_schema()::text), 'CREATE')")) {
      query.setString(1, table.contains(".") ? table.substring(0, table.indexOf('.')) : null);
      try (ResultSet allowed = query.executeQuery()) {
        if (!(allowed.next() && allowed.getBoolean(1))) {
          throw Errors.PERMISSION_DENIED.because("the user needs CREATE on the table's schema");
        }
      }
    }
  }

  @Override
  public String columnTypeFor(Type type) {
    return PostgresType.nameFor(type);
  }

  @Override
  public boolean isColumnName(String name) {
    return isName(name) && !SYSTEM_COLUMNS.contains(name);
  }

  private static boolean isName(String name) {
    return !name.isEmpty() && Sql.isName(name) && name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
  }

  @Override
  public int maxColumns() {
    return 1_600;
  }

  @Override
  public void insert(Connection connection, TargetTable table, Batch batch) throws SQLException {
    new PostgresCopy(connection, table, batch).write();
  }

  @Override
  public WeirException classify(SQLException failure) {
    return SqlStates.descriptorOf(failure)
        .causedBy(failure)
        .with(ErrorField.SERVER, servers)
        .with(ErrorField.SERVER_CODE, failure.getSQLState());
  }
}
