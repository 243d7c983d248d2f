package dev.weir.jdbc;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import dev.weir.jdbc.client.DatabaseSettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link JdbcSink}.
 *
 * @param url such as {@code jdbc:sqlite:orders.db} or {@code jdbc:postgresql://host/shop}. It may
 *     hold a password, so it is never shown.
 * @param table the table's name, without quotes; in PostgreSQL also {@code schema.name}
 * @param createTable whether a missing table is made from the records, and a column is added for
 *     each new field
 * @param key the columns by which a row replaces an earlier one; empty to only insert
 * @param user the user's name, for a database that has users
 * @param password that user's password
 * @param ignoreUnknownFields whether a field that has no column is dropped, rather than an error
 * @param connectTimeout how long a server may take over each step of opening a session
 * @param requestTimeout how long a server may stay silent, or take no data
 * @param batch when a batch is written; each is one transaction
 */
public record JdbcSettings(
    @Setting(
            "The database: jdbc:sqlite:orders.db, where a relative path starts at this file's"
                + " folder, or jdbc:postgresql://host:5432/shop.")
        Secret url,
    @Setting("The table's name, without quotes. In PostgreSQL it may be schema.name.") String table,
    @Setting("Makes the table if it is missing, and adds a column for each new field.")
        boolean createTable,
    @Setting("The columns by which a row replaces an earlier one. With none, rows are inserted.")
        List<String> key,
    @Setting("The PostgreSQL user.") @Nullable String user,
    @Setting("That user's password.") @Nullable Secret password,
    @Setting("Requires TLS to PostgreSQL, and verifies the server's certificate and name.")
        @Nullable ClientTls tls,
    @Setting("Drops a field that has no column, rather than making its record an error.")
        boolean ignoreUnknownFields,
    @Setting("How long PostgreSQL may take over each step of opening a session.")
        Duration connectTimeout,
    @Setting("How long PostgreSQL may stay silent, or take no data, before a write is retried.")
        Duration requestTimeout,
    @Setting("When a batch is written. Each is one transaction.") Batching batch)
    implements DatabaseSettings {
  /** Large, because each commit waits for the disk. */
  public static final Batching DEFAULT_BATCH =
      new Batching(50_000, 16 << 20, Duration.ofSeconds(1));

  public JdbcSettings {
    Settings.requireLiteral(table, "table", "Give each table a sink of its own, with when.");
    if (url.reveal().startsWith("jdbc:sqlite:")) {
      Settings.requireLiteral(
          url.reveal(), "url", "Name one file. A ${VARIABLE} can give part of its name.");
      Settings.require(tls == null, "tls", "is only for PostgreSQL; SQLite opens a local file");
    }
    Dialect.of(url).quoteTable(table);
    Settings.requirePositive(connectTimeout, "connect_timeout");
    Settings.requirePositive(requestTimeout, "request_timeout");
    key = List.copyOf(key);
    Settings.require(
        key.stream().distinct().count() == key.size(), "key", "must name each column once");
  }

  JdbcSettings withUrl(Secret other) {
    return new JdbcSettings(
        other,
        table,
        createTable,
        key,
        user,
        password,
        tls,
        ignoreUnknownFields,
        connectTimeout,
        requestTimeout,
        batch);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The URL and the table have no default. */
  public static final class Builder {
    private @Nullable Secret url;
    private @Nullable String table;
    private boolean createTable;
    private List<String> key = List.of();
    private @Nullable String user;
    private @Nullable Secret password;
    private @Nullable ClientTls tls;
    private boolean ignoreUnknownFields;
    private Duration connectTimeout = Duration.ofSeconds(10);
    private Duration requestTimeout = Duration.ofSeconds(60);
    private Batching batch = DEFAULT_BATCH;

    private Builder() {}

    public Builder url(String url) {
      return url(Secret.of(url));
    }

    public Builder url(Secret url) {
      this.url = url;
      return this;
    }

    public Builder table(String table) {
      this.table = table;
      return this;
    }

    public Builder createTable(boolean createTable) {
      this.createTable = createTable;
      return this;
    }

    public Builder key(String... columns) {
      return key(List.of(columns));
    }

    public Builder key(List<String> columns) {
      this.key = columns;
      return this;
    }

    public Builder user(String user) {
      this.user = user;
      return this;
    }

    public Builder password(Secret password) {
      this.password = password;
      return this;
    }

    public Builder tls(ClientTls tls) {
      this.tls = tls;
      return this;
    }

    public Builder ignoreUnknownFields(boolean ignoreUnknownFields) {
      this.ignoreUnknownFields = ignoreUnknownFields;
      return this;
    }

    public Builder connectTimeout(Duration connectTimeout) {
      this.connectTimeout = connectTimeout;
      return this;
    }

    public Builder requestTimeout(Duration requestTimeout) {
      this.requestTimeout = requestTimeout;
      return this;
    }

    public Builder batch(Batching batch) {
      this.batch = batch;
      return this;
    }

    public JdbcSettings build() {
      return new JdbcSettings(
          Settings.required(url, "url"),
          Settings.required(table, "table"),
          createTable,
          key,
          user,
          password,
          tls,
          ignoreUnknownFields,
          connectTimeout,
          requestTimeout,
          batch);
    }
  }
}
