package dev.weir.jdbc;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import dev.weir.jdbc.client.DatabaseSettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link JdbcSink}. */
public record JdbcSettings(
    @Setting(
            "`jdbc:sqlite:FILE`, relative to the pipeline file's folder, or `jdbc:postgresql://HOST:PORT/DATABASE`. The driver's parameters may follow. It is never shown.")
        Secret url,
    @Setting("The table's exact name, without quotes. In PostgreSQL it may be `schema.name`.")
        String table,
    @Setting(
            "Creates the table (and a SQLite file) if it is missing, and adds a column for each new field.")
        @Default("false")
        boolean createTable,
    @Setting("Upserts by these columns, which must be the primary key or have a unique index.")
        @Default("[]")
        List<String> key,
    @Setting("The PostgreSQL user.") @Nullable String user,
    @Setting("That user's password.") @Nullable Secret password,
    @Setting(
            "Requires TLS to PostgreSQL, and verifies the server's certificate and name. Without it, the URL's `sslmode` applies.")
        @Nullable ClientTls tls,
    @Setting("Drops fields that have no column. An existing table then gets no new columns.")
        @Default("false")
        boolean ignoreUnknownFields,
    @Setting("How long each step of opening a PostgreSQL session may take.") @Default("10s")
        Duration connectTimeout,
    @Setting(
            "How long PostgreSQL may stay silent or take no data. A wait for a lock ends after half of it.")
        @Default("60s")
        Duration requestTimeout,
    @Setting("When a batch is written. Each batch is one transaction.")
        @Default("{max_rows: 50000, max_bytes: 16MiB}")
        Batching batch)
    implements DatabaseSettings {
  /** Large, because each commit waits for the disk. */
  public static final Batching DEFAULT_BATCH = builder().batch;

  public JdbcSettings {
    Settings.requireLiteral(table, "table", "Give each table a sink of its own, with when.");
    if (url.reveal().startsWith(SqliteUrl.PREFIX)) {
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

  public static Builder builder() {
    return new Builder();
  }

  /** Builds these settings. */
  public static final class Builder extends JdbcSettingsBuilder {
    private Builder() {}
  }
}
