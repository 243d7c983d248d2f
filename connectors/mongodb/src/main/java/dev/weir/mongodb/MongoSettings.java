package dev.weir.mongodb;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link MongoSink}. */
public record MongoSettings(
    @Setting(
            "`mongodb://HOST:PORT` or `mongodb+srv://HOST`, with any of the driver's options. It is never shown.")
        Secret url,
    @Setting("The database.") String database,
    @Setting(
            "The collection. Only a change stream may omit it; each of its tables then gets its own.")
        @Nullable String collection,
    @Setting(
            "The collections of a change stream's tables, where the names differ: `{ orders: sales }`.")
        @Default("{}")
        Map<String, String> collections,
    @Setting(
            "The fields that make the `_id`, by which a record replaces an earlier one. Not for a change stream.")
        @Default("[]")
        List<String> key,
    @Setting("The user, in place of credentials in the URL.") @Nullable String user,
    @Setting("That user's password, which is read again after each failure.")
        @Nullable Secret password,
    @Setting("The database in which that user is defined.") @Default("admin") String authDatabase,
    @Setting("Turns TLS on. Without it, the URL's options apply.") @Nullable ClientTls tls,
    @Setting(
            "How to store digits past the millisecond: `date` rejects the record, `millis` drops them, and `text` keeps them. Without it, they stop a change stream.")
        @Nullable Timestamps timestamps,
    @Setting("How long to look for a server that accepts writes.") @Default("5s")
        Duration connectTimeout,
    @Setting("How long one bulk write or one truncate may take.") @Default("60s")
        Duration requestTimeout,
    @Setting("When a batch is written.") @Default("{}") Batching batch) {

  /** How instants and local date-times are stored. A BSON date counts milliseconds. */
  public enum Timestamps {
    /** As a date. A value with finer digits is a record error. */
    DATE,
    /** As a date, without the finer digits. */
    MILLIS,
    /** As ISO 8601 text, with all digits. */
    TEXT
  }

  public MongoSettings {
    String remedy = "Give each collection a sink of its own under sinks, with when.";
    Settings.requireLiteral(database, "database", remedy);
    if (collection != null) {
      Settings.requireLiteral(collection, "collection", remedy);
    }
    collections
        .values()
        .forEach(
            name ->
                Settings.requireLiteral(name, "collections", "Write each table's collection out."));
    Settings.require(
        url.reveal().matches("(?s)mongodb(\\+srv)?://.+"),
        "url",
        "must start with mongodb:// or mongodb+srv://");
    Settings.require(
        database.matches("[^/\\\\. \"$\\x00]{1,63}"),
        "database",
        "must be 1 to 63 characters, none of them a space or one of / \\ . \" $");
    Settings.require(
        collection == null || collections.isEmpty(), "collections", "cannot go with collection");
    Settings.require(
        collection == null || !collection.isEmpty(), "collection", "must not be empty");
    Settings.require(!collections.containsValue(""), "collections", "a name must not be empty");
    Settings.require(
        key.stream().distinct().count() == key.size(), "key", "must name each field once");
    Settings.require((user == null) == (password == null), "user", "and password go together");
    Settings.requirePositive(connectTimeout, "connect_timeout");
    Settings.requirePositive(requestTimeout, "request_timeout");
    collections = Map.copyOf(collections);
    key = List.copyOf(key);
  }

  String collectionOf(String table) {
    return collection != null
        ? collection
        : collections.getOrDefault(table, table.replaceFirst("^public\\.", ""));
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Builds these settings. */
  public static final class Builder extends MongoSettingsBuilder {
    private Builder() {}
  }
}
