package dev.weir.jdbc.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.NetworkFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** Opens connections to one PostgreSQL database, and classifies their failures. Immutable. */
public final class PostgresClient {
  private static final String HOST = "(?:[\\w.-]++|\\[[\\w:.%]++])(?::\\d{1,5})?";

  /** Checked here, because the driver logs a URL that it cannot parse, with its password. */
  private static final Pattern URL =
      Pattern.compile("jdbc:postgresql://(" + HOST + "(?:," + HOST + ")*+)/[^/?]*+(?:\\?.*+)?");

  /** The server truncates longer names. */
  private static final int MAX_NAME_BYTES = 63;

  private final Secret url;
  private final String servers;

  public PostgresClient(Secret url) {
    Matcher parts = URL.matcher(url.reveal());
    Settings.require(
        parts.matches(),
        "url",
        "must be like jdbc:postgresql://host:5432/database; user and password are settings of"
            + " their own");
    this.url = url;
    this.servers = parts.group(1);
  }

  /** Quotes {@code name} or {@code schema.name}, or throws an error about {@code setting}. */
  public static String quoteTable(String table, String setting) {
    List<String> parts = List.of(table.split("\\.", 2));
    Settings.require(
        parts.stream().allMatch(PostgresClient::isName),
        setting,
        "must be a name or schema.name, each of at most " + MAX_NAME_BYTES + " bytes");
    return parts.stream().map(Queries::quote).collect(joining("."));
  }

  /** Whether the server keeps this name as it is. */
  public static boolean isName(String name) {
    return !name.isEmpty() && Queries.isName(name) && name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
  }

  /**
   * Opens a connection, in UTC and in auto-commit mode.
   *
   * @param properties for the driver; this method adds to them, and the URL's parameters override
   *     them
   * @param setUp statements to run first
   */
  public Connection open(DatabaseSettings settings, Properties properties, String setUp)
      throws SQLException {
    Connection connection = logIn(settings, properties);
    try {
      int millis = Math.clamp(settings.requestTimeout().toMillis(), 2, Integer.MAX_VALUE);
      connection.setNetworkTimeout(Runnable::run, millis);
      // The driver sets the JVM's time zone, which defaults and triggers would see. The lock
      // timeout is shorter than the network timeout, so that an abandoned session does not stay
      // queued for a lock.
      Queries.execute(
          connection, "SET TIME ZONE 'UTC'; SET lock_timeout = " + millis / 2 + "; " + setUp);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Classifies the failure of a statement that writes rows. */
  public WeirException classify(SQLException failure) {
    return describe(SqlStates.descriptorOf(failure), failure);
  }

  /** Classifies the failure of a query, which is never a record error. */
  public WeirException classifyRead(SQLException failure) {
    ErrorDescriptor descriptor = SqlStates.descriptorOf(failure);
    return describe(isWriteFailure(descriptor) ? Errors.READ_FAILED : descriptor, failure);
  }

  /** Wraps a failure that the caller has classified itself. */
  public WeirException describe(ErrorDescriptor descriptor, SQLException failure) {
    return descriptor
        .causedBy(failure)
        .with(ErrorField.SERVER, servers)
        .with(ErrorField.SERVER_CODE, failure.getSQLState());
  }

  private Connection logIn(DatabaseSettings settings, Properties properties) {
    DatabaseSettings.addCredentials(settings, properties);
    String target =
        settings.tls() == null
            ? url.reveal()
            : TlsSocketFactory.install(settings.tls(), url.reveal(), properties);
    long seconds = Math.ceilDiv(settings.connectTimeout().toMillis(), 1_000);
    String timeout = Integer.toString(Math.clamp(seconds, 1, Integer.MAX_VALUE / 1_000));
    properties.setProperty("connectTimeout", timeout);
    properties.setProperty("socketTimeout", timeout);
    properties.setProperty("socketFactory", WriteTimeoutSocketFactory.class.getName());
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("targetServerType", "preferPrimary");
    properties.setProperty("ApplicationName", "weir");
    try {
      return requireNonNull(new Driver().connect(target, properties));
    } catch (SQLException e) {
      // The driver's message may quote the URL, so its exception is not kept as the cause.
      throw classifyConnect(e)
          .with(ErrorField.SERVER, servers)
          .with(ErrorField.SERVER_CODE, e.getSQLState())
          .with(ErrorField.DETAIL, e.getCause() == null ? null : e.getCause().getClass().getName());
    }
  }

  /** Classifies a failure to connect, which is never a record error or a write failure. */
  private static WeirException classifyConnect(SQLException failure) {
    NetworkFailure untrusted = NetworkFailure.UNTRUSTED_CERTIFICATE;
    if (untrusted.isIn(failure)) {
      return untrusted
          .descriptor()
          .because(requireNonNull(untrusted.reason()))
          .with(ErrorField.REMEDY, "Check the host name, or set tls.ca_file.");
    }
    ErrorDescriptor descriptor = SqlStates.descriptorOf(failure);
    if (isWriteFailure(descriptor) || descriptor.equals(Errors.RESPONSE_UNRECOGNISED)) {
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

  private static boolean isWriteFailure(ErrorDescriptor descriptor) {
    return descriptor.equals(Errors.SINK_REJECTED) || descriptor.equals(Errors.WRITE_FAILED);
  }
}
