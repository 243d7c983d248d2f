package dev.weir.mongodb;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link MongoSink}. The URL may hold a password, so it is never shown. */
public record MongoSettings(
    @Setting("The connection string: mongodb://host:27017 or mongodb+srv://host, with any options.")
        Secret url,
    @Setting("The database.") String database,
    @Setting("The collection. Without it, each table of a change stream has one of its own name.")
        @Nullable String collection,
    @Setting("Other names for the collections of a change stream, by table.")
        Map<String, String> collections,
    @Setting(
            "The fields that make the _id, by which a record replaces an earlier one. With none, records are inserted.")
        List<String> key,
    @Setting("The user, if the connection string has none.") @Nullable String user,
    @Setting("That user's password.") @Nullable Secret password,
    @Setting("The database in which that user is defined.") String authDatabase,
    @Setting("Turns TLS on, with these certificates.") @Nullable ClientTls tls,
    @Setting(
            "How timestamps are stored: as a date, which refuses digits past the millisecond; as millis, which drops them; or as text. Unless set, a date, and such digits stop a change stream.")
        @Nullable Timestamps timestamps,
    @Setting("How long to look for a server that takes writes.") Duration connectTimeout,
    @Setting("How long one bulk write may take before it is retried.") Duration requestTimeout,
    @Setting("When a batch is written.") Batching batch) {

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

  /** The collection of a change stream's table. */
  String collectionOf(String table) {
    return collection != null
        ? collection
        : collections.getOrDefault(table, table.replaceFirst("^public\\.", ""));
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The URL and the database have no default. */
  public static final class Builder {
    private @Nullable Secret url;
    private @Nullable String database;
    private @Nullable String collection;
    private Map<String, String> collections = Map.of();
    private List<String> key = List.of();
    private @Nullable String user;
    private @Nullable Secret password;
    private String authDatabase = "admin";
    private @Nullable ClientTls tls;
    private @Nullable Timestamps timestamps;
    private Duration connectTimeout = Duration.ofSeconds(5);
    private Duration requestTimeout = Duration.ofSeconds(60);
    private Batching batch = Batching.DEFAULT;

    private Builder() {}

    public Builder url(String url) {
      return url(Secret.of(url));
    }

    public Builder url(Secret url) {
      this.url = url;
      return this;
    }

    public Builder database(String database) {
      this.database = database;
      return this;
    }

    public Builder collection(String collection) {
      this.collection = collection;
      return this;
    }

    public Builder collections(Map<String, String> collections) {
      this.collections = collections;
      return this;
    }

    public Builder key(List<String> key) {
      this.key = key;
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

    public Builder authDatabase(String authDatabase) {
      this.authDatabase = authDatabase;
      return this;
    }

    public Builder tls(ClientTls tls) {
      this.tls = tls;
      return this;
    }

    public Builder timestamps(Timestamps timestamps) {
      this.timestamps = timestamps;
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

    public MongoSettings build() {
      return new MongoSettings(
          Settings.required(url, "url"),
          Settings.required(database, "database"),
          collection,
          collections,
          key,
          user,
          password,
          authDatabase,
          tls,
          timestamps,
          connectTimeout,
          requestTimeout,
          batch);
    }
  }
}
