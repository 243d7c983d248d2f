package dev.weir.jdbc.postgres;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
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
    @Setting(
            "`jdbc:postgresql://HOST:PORT/DATABASE`, with any of the driver's parameters. It is never shown.")
        Secret url,
    @Setting("A user who may replicate, and read the tables.") @Nullable String user,
    @Setting("That user's password.") @Nullable Secret password,
    @Setting(
            "Requires TLS, and verifies the server's certificate and name. Without it, the URL's `sslmode` applies.")
        @Nullable ClientTls tls,
    @Setting("The tables, each by its exact name or as `schema.name`.") List<String> tables,
    @Setting("Leaves out the rows of unlisted tables that inherit from these.") @Default("false")
        boolean ignoreChildTables,
    @Setting(
            "The replication slot, which is created if it is missing. Without it, `weir_` and the pipeline's name.")
        @Nullable String slot,
    @Setting(
            "A publication that others maintain. Without it, Weir keeps its own, named as the slot.")
        @Nullable String publication,
    @Setting("Whether a table's existing rows are read before its changes.") @Default("true")
        boolean snapshot,
    @Setting("When to finish: once `stopped`, or at the `end` of what had committed at start.")
        @Default("stopped")
        Until until,
    @Setting(
            "What to do if changes are lost: `fail`, or `truncate` the sink's table and copy it again.")
        @Default("fail")
        OnChangesLost onChangesLost,
    @Setting("Reads `json` and `jsonb` as structs, lists and scalars, instead of as text.")
        @Default("false")
        boolean parseJson,
    @Setting("Columns to read as the server's text, each as `name` or `table.name`.") @Default("[]")
        List<String> textColumns,
    @Setting("How long each step of opening a session may take.") @Default("10s")
        Duration connectTimeout,
    @Setting("How long either side may stay silent. A wait for a lock ends after half of it.")
        @Default("60s")
        Duration requestTimeout)
    implements DatabaseSettings {
  private static final int MAX_NAME_LENGTH = 63;

  /** When the source ends. */
  public enum Until {
    STOPPED,
    END
  }

  /** What the source does when some of a table's changes can no longer be read. */
  public enum OnChangesLost {
    FAIL,
    /** Sends a truncate, which also removes rows that others wrote, and then a new snapshot. */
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

  /**
   * Returns the slot's name. A long default name ends in a hash, so that pipelines with a common
   * prefix get different slots.
   */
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

  /** Builds these settings. */
  public static final class Builder extends PostgresSourceSettingsBuilder {
    private Builder() {}

    public Builder untilEnd() {
      return until(Until.END);
    }
  }
}
