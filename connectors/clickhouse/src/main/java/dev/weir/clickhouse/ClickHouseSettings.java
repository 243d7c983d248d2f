package dev.weir.clickhouse;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.api.sink.Batching;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a {@link ClickHouseSink} writes.
 *
 * @param url the HTTP interface of one server; give this or {@code shards}
 * @param shards the servers of a cluster, in the cluster's order
 * @param shardBy the sharding key, as a {@code Distributed} table would have it: an integer column,
 *     or a hash of columns. With none, each batch goes to the next shard.
 * @param database the table's database, if it is not the user's default one
 * @param table the table's name, without database or quotes
 * @param user who inserts
 * @param password that user's password, read anew for each request
 * @param connectTimeout how long a connection may take to open
 * @param requestTimeout how long a whole request may take, from connecting to the end of the reply
 * @param caFile PEM certificates to trust for HTTPS, in place of the JVM's own
 * @param batch when a batch is sealed
 * @param writesInFlight how many inserts a shard may have under way; with 1, they arrive in order
 * @param ignoreUnknownFields whether a field with no column is dropped, rather than an error
 * @param settings further server settings for each insert, such as {@code insert_quorum}
 */
public record ClickHouseSettings(
    @Setting("The HTTP interface of one server. Give this or shards.") @Nullable String url,
    @Setting("The servers of a cluster, in the cluster's order.") List<Shard> shards,
    @Setting("The sharding key, as a Distributed table would have it.") @Nullable String shardBy,
    @Setting("The table's database, if it is not the user's default one.")
        @Nullable String database,
    @Setting("The table's name, without database or quotes.") String table,
    @Setting("Who inserts.") String user,
    @Setting("That user's password.") Secret password,
    @Setting("How long a connection may take to open.") Duration connectTimeout,
    @Setting("How long a whole request may take.") Duration requestTimeout,
    @Setting("PEM certificates to trust for HTTPS, in place of the JVM's own.")
        @Nullable Path caFile,
    @Setting("A batch is sealed at the first of max_rows, max_bytes and linger.") Batching batch,
    @Setting("Inserts under way per shard. With 1, batches arrive in order.") int writesInFlight,
    @Setting("Whether a field with no column is dropped, rather than an error.")
        boolean ignoreUnknownFields,
    @Setting("Further server settings for each insert, such as insert_quorum.")
        Map<String, String> settings) {

  /** Few and large inserts, as ClickHouse likes them, of a size that a small heap can hold. */
  public static final Batching DEFAULT_BATCH =
      new Batching(250_000, 16 << 20, Duration.ofSeconds(1));

  public ClickHouseSettings {
    shards = List.copyOf(shards);
    settings = Map.copyOf(settings);
    if (shards.isEmpty()) {
      checkUrl(Settings.required(url, "url"), "url");
    } else {
      Settings.require(url == null, "shards", "cannot be set together with url");
      Settings.require(
          shards.stream().anyMatch(shard -> shard.weight() > 0),
          "shards.weight",
          "must be above 0 for some shard");
      Settings.require(
          shardBy != null || shards.stream().map(Shard::weight).distinct().count() == 1,
          "shard_by",
          "is needed where shards differ in weight");
    }
    if (shardBy != null) {
      Placement.Key.parse(shardBy);
    }
    Settings.require(database == null || !database.isEmpty(), "database", "must not be empty");
    Settings.require(!Settings.required(table, "table").isEmpty(), "table", "must not be empty");
    String remedy =
        "Give each table a sink of its own under sinks, with when. For times, use PARTITION BY.";
    Settings.requireLiteral(table, "table", remedy);
    if (database != null) {
      Settings.requireLiteral(database, "database", remedy);
    }
    Settings.require(
        !user.isEmpty() && !user.contains(":"), "user", "must not be empty or hold a colon");
    Settings.requirePositive(connectTimeout, "connect_timeout");
    Settings.requirePositive(requestTimeout, "request_timeout");
    Settings.require(
        caFile == null
            || allShards(url, shards).stream()
                .flatMap(shard -> shard.replicas().stream())
                .allMatch(address -> address.startsWith("https:")),
        "ca_file",
        "needs https addresses");
    Settings.require(writesInFlight > 0, "writes_in_flight", "must be at least 1");
    settings.forEach(PinnedSettings::checkExtra);
  }

  /**
   * One shard of a cluster.
   *
   * @param replicas the HTTP interfaces of servers that hold the same rows
   * @param weight its share of the rows, as in the cluster's configuration
   */
  public record Shard(
      @Setting("The HTTP interfaces of servers that hold the same rows.") List<String> replicas,
      @Setting("Its share of the rows, as in the cluster's configuration.") int weight) {
    private static final int MAX_WEIGHT = 10_000;

    public Shard {
      replicas = List.copyOf(replicas);
      Settings.require(!replicas.isEmpty(), "shards.replicas", "must name at least one server");
      replicas.forEach(replica -> checkUrl(replica, "shards.replicas"));
      Settings.require(
          weight >= 0 && weight <= MAX_WEIGHT, "shards.weight", "must be 0 to " + MAX_WEIGHT);
    }

    /** A shard of weight 1. */
    public static Shard of(String... replicas) {
      return new Shard(List.of(replicas), 1);
    }

    public Shard withWeight(int newWeight) {
      return new Shard(replicas, newWeight);
    }

    static ShardBuilder builder() {
      return new ShardBuilder();
    }
  }

  /** Gives a pipeline file's shard its default weight. */
  static final class ShardBuilder {
    private @Nullable List<String> replicas;
    private int weight = 1;

    ShardBuilder replicas(List<String> value) {
      replicas = value;
      return this;
    }

    ShardBuilder weight(int value) {
      weight = value;
      return this;
    }

    Shard build() {
      return new Shard(Settings.required(replicas, "shards.replicas"), weight);
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The shards, of which a lone {@link #url} is one. */
  List<Shard> allShards() {
    return allShards(url, shards);
  }

  private static List<Shard> allShards(@Nullable String url, List<Shard> shards) {
    return url == null ? shards : List.of(Shard.of(url));
  }

  private static void checkUrl(String url, String setting) {
    Settings.require(
        isPlainUrl(url),
        setting,
        "must be like http://host:8123 or https://host:8443, with no credentials and no query");
  }

  private static boolean isPlainUrl(String url) {
    try {
      URI uri = new URI(url);
      // Not getHost(), which knows no names with an underscore, such as containers have.
      return (url.startsWith("http://") || url.startsWith("https://"))
          && uri.getAuthority() != null
          && uri.toURL().getPort() <= 0xFFFF
          && url.chars().noneMatch(character -> "@?#".indexOf(character) >= 0);
    } catch (URISyntaxException | MalformedURLException e) {
      return false;
    }
  }

  /** Starts from the defaults. Each method sets the component of its name. */
  public static final class Builder {
    private final List<Shard> shards = new ArrayList<>();
    private final Map<String, String> settings = new HashMap<>();
    private @Nullable String url;
    private @Nullable String shardBy;
    private @Nullable String database;
    private @Nullable String table;
    private String user = "default";
    private Secret password = Secret.of("");
    private Duration connectTimeout = Duration.ofSeconds(5);
    private Duration requestTimeout = Duration.ofSeconds(60);
    private @Nullable Path caFile;
    private Batching batch = DEFAULT_BATCH;
    private int writesInFlight = 1;
    private boolean ignoreUnknownFields;

    private Builder() {}

    /** Adds a shard. */
    public Builder shard(Shard shard) {
      shards.add(shard);
      return this;
    }

    /** Adds a server setting. */
    public Builder setting(String name, String value) {
      settings.put(name, value);
      return this;
    }

    public Builder shards(List<Shard> value) {
      shards.clear();
      shards.addAll(value);
      return this;
    }

    public Builder settings(Map<String, String> value) {
      settings.clear();
      settings.putAll(value);
      return this;
    }

    public Builder url(String value) {
      url = value;
      return this;
    }

    public Builder shardBy(String value) {
      shardBy = value;
      return this;
    }

    public Builder database(String value) {
      database = value;
      return this;
    }

    public Builder table(String value) {
      table = value;
      return this;
    }

    public Builder user(String value) {
      user = value;
      return this;
    }

    public Builder password(Secret value) {
      password = value;
      return this;
    }

    public Builder connectTimeout(Duration value) {
      connectTimeout = value;
      return this;
    }

    public Builder requestTimeout(Duration value) {
      requestTimeout = value;
      return this;
    }

    public Builder caFile(Path value) {
      caFile = value;
      return this;
    }

    public Builder batch(Batching value) {
      batch = value;
      return this;
    }

    public Builder writesInFlight(int value) {
      writesInFlight = value;
      return this;
    }

    public Builder ignoreUnknownFields(boolean value) {
      ignoreUnknownFields = value;
      return this;
    }

    public ClickHouseSettings build() {
      return new ClickHouseSettings(
          url,
          shards,
          shardBy,
          database,
          Settings.required(table, "table"),
          user,
          password,
          connectTimeout,
          requestTimeout,
          caFile,
          batch,
          writesInFlight,
          ignoreUnknownFields,
          settings);
    }
  }
}
