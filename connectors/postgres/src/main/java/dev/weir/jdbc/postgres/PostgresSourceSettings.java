package dev.weir.jdbc.postgres;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import dev.weir.jdbc.client.DatabaseSettings;
import dev.weir.jdbc.client.PostgresClient;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link PostgresSource}. */
public record PostgresSourceSettings(
    @Setting("The database: jdbc:postgresql://host:5432/shop.") Secret url,
    @Setting("A user who may replicate, and read the tables.") @Nullable String user,
    @Setting("That user's password.") @Nullable Secret password,
    @Setting("Demands TLS, and checks the server's certificate and name.") @Nullable ClientTls tls,
    @Setting("The tables, each by its exact name or as schema.name.") List<String> tables,
    @Setting("Leaves out the rows of tables that inherit from these, and are not among them.")
        boolean ignoreChildTables,
    @Setting("The replication slot. By default, weir_ and the pipeline's name.")
        @Nullable String slot,
    @Setting("A publication that others maintain. By default Weir keeps one, named as the slot.")
        @Nullable String publication,
    @Setting("Whether the rows that a table already has are read before its changes.")
        boolean snapshot,
    @Setting("When to finish: once stopped, or at the end of the log as it was at start.")
        Until until,
    @Setting(
            "What to do if changes are lost with the slot: fail, or truncate the sink's table and copy again.")
        OnChangesLost onChangesLost,
    @Setting("Gives json and jsonb as structs, lists and scalars, rather than as text.")
        boolean parseJson,
    @Setting("Columns that are given as the server's text, each as name or table.name.")
        List<String> textColumns,
    @Setting("How long PostgreSQL may take over each step of opening a session.")
        Duration connectTimeout,
    @Setting("How long PostgreSQL may stay silent. A wait for a lock ends after half of it.")
        Duration requestTimeout)
    implements DatabaseSettings {
  private static final int MAX_NAME_LENGTH = 63;

  /** When the source ends. */
  public enum Until {
    STOPPED,
    END
  }

  /** What follows when some of a table's changes can no longer be read. */
  public enum OnChangesLost {
    FAIL,
    /** Gives a truncate, which also removes rows that others wrote, and then a new snapshot. */
    TRUNCATE
  }

  public PostgresSourceSettings {
    var _ = new PostgresClient(url);
    tables = List.copyOf(tables);
    textColumns = List.copyOf(textColumns);
    Settings.require(!tables.isEmpty(), "tables", "must name at least one table");
    tables.forEach(table -> PostgresClient.quoteTable(table, "tables"));
    Settings.require(
        slot == null || slot.matches("[a-z0-9_]{1,63}"),
        "slot",
        "must be up to 63 lower-case letters, digits and underscores");
    Settings.require(
        publication == null || publication.matches("[\\w$.-]{1,63}"),
        "publication",
        "must be up to 63 letters, digits, dots, dashes and underscores");
    Settings.require(
        snapshot || onChangesLost == OnChangesLost.FAIL,
        "on_changes_lost",
        "cannot be truncate while snapshot is false");
    Settings.requirePositive(connectTimeout, "connect_timeout");
    Settings.requirePositive(requestTimeout, "request_timeout");
  }

  /** A long name ends in its hash, so that two that begin alike get a slot each. */
  String slotOf(String pipeline) {
    if (slot != null) {
      return slot;
    }
    String name = "weir_" + pipeline.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    String hash = HexFormat.of().toHexDigits(pipeline.hashCode());
    return name.length() <= MAX_NAME_LENGTH
        ? name
        : name.substring(0, MAX_NAME_LENGTH - hash.length()) + hash;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The URL and the tables have no default. */
  public static final class Builder {
    private @Nullable Secret url;
    private @Nullable String user;
    private @Nullable Secret password;
    private @Nullable ClientTls tls;
    private @Nullable List<String> tables;
    private boolean ignoreChildTables;
    private @Nullable String slot;
    private @Nullable String publication;
    private boolean snapshot = true;
    private Until until = Until.STOPPED;
    private OnChangesLost onChangesLost = OnChangesLost.FAIL;
    private boolean parseJson;
    private List<String> textColumns = List.of();
    private Duration connectTimeout = Duration.ofSeconds(10);
    private Duration requestTimeout = Duration.ofSeconds(60);

    private Builder() {}

    public Builder url(String url) {
      return url(Secret.of(url));
    }

    public Builder url(Secret url) {
      this.url = url;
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

    public Builder tables(String... names) {
      return tables(List.of(names));
    }

    public Builder tables(List<String> names) {
      this.tables = names;
      return this;
    }

    public Builder ignoreChildTables(boolean ignoreChildTables) {
      this.ignoreChildTables = ignoreChildTables;
      return this;
    }

    public Builder slot(String slot) {
      this.slot = slot;
      return this;
    }

    public Builder publication(String publication) {
      this.publication = publication;
      return this;
    }

    public Builder snapshot(boolean snapshot) {
      this.snapshot = snapshot;
      return this;
    }

    public Builder untilEnd() {
      return until(Until.END);
    }

    public Builder until(Until until) {
      this.until = until;
      return this;
    }

    public Builder onChangesLost(OnChangesLost onChangesLost) {
      this.onChangesLost = onChangesLost;
      return this;
    }

    public Builder parseJson(boolean parseJson) {
      this.parseJson = parseJson;
      return this;
    }

    public Builder textColumns(List<String> names) {
      this.textColumns = names;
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

    public PostgresSourceSettings build() {
      return new PostgresSourceSettings(
          Settings.required(url, "url"),
          user,
          password,
          tls,
          Settings.required(tables, "tables"),
          ignoreChildTables,
          slot,
          publication,
          snapshot,
          until,
          onChangesLost,
          parseJson,
          textColumns,
          connectTimeout,
          requestTimeout);
    }
  }
}
