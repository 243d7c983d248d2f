package dev.weir.clickhouse;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link ClickHouseSink}. */
public record ClickHouseSettings(
    @Setting(
            "One server's HTTP interface, with no credentials and no query. Give this or `shards`.")
        @Nullable String url,
    @Setting("The shards of a cluster, in the cluster's order.") @Default("[]") List<Shard> shards,
    @Setting(
            "The sharding key, as in a `Distributed` table. Without it, each batch goes to the next shard.")
        @Nullable String shardBy,
    @Setting("The table's database. Without it, the user's default one.") @Nullable String database,
    @Setting("The table's name, without database or quotes.") String table,
    @Setting("The user who inserts.") @Default("default") String user,
    @Setting("That user's password, which is read again for each request.") @Default("")
        Secret password,
    @Setting("How long opening a connection may take.") @Default("5s") Duration connectTimeout,
    @Setting("How long a request may take, from connecting to the end of the reply.")
        @Default("60s")
        Duration requestTimeout,
    @Setting("The certificates for `https` addresses.") @Default("{}") ClientTls tls,
    @Setting("Short for `tls.ca_file`.") @Nullable Path caFile,
    @Setting("When a batch is written. Bytes are counted before compression.")
        @Default("{max_rows: 250000, max_bytes: 16MiB}")
        Batching batch,
    @Setting("How many inserts each shard may have in progress. With 1, batches arrive in order.")
        @Default("1")
        int writesInFlight,
    @Setting("Drops fields that have no column.") @Default("false") boolean ignoreUnknownFields,
    @Setting(
            "More server settings for each insert, such as `insert_quorum`. A wrong one is refused at start.")
        @Default("{}")
        Map<String, String> settings) {

  /** ClickHouse works best with few, large inserts. This size still fits in a small heap. */
  public static final Batching DEFAULT_BATCH = builder().batch;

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
      ShardSelector.Key.parse(shardBy);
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
    boolean isHttps =
        allShards(url, shards).stream()
            .flatMap(shard -> shard.replicas().stream())
            .allMatch(address -> address.startsWith("https:"));
    Settings.require(isHttps || caFile == null, "ca_file", "needs https addresses");
    Settings.require(isHttps || tls.equals(ClientTls.DEFAULT), "tls", "needs https addresses");
    Settings.require(
        caFile == null || tls.caFile() == null,
        "ca_file",
        "cannot be set together with tls.ca_file");
    Settings.require(writesInFlight > 0, "writes_in_flight", "must be at least 1");
    settings.forEach(PinnedSettings::checkExtra);
  }

  /** One shard of a cluster. */
  public record Shard(
      @Setting("The HTTP interfaces of servers that hold the same rows.") List<String> replicas,
      @Setting("Its share of the rows, as in the cluster's configuration.") @Default("1")
          int weight) {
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
  }

  /** The {@code tls} setting, with {@code ca_file} applied. */
  ClientTls effectiveTls() {
    return caFile == null ? tls : new ClientTls(caFile, tls.certFile(), tls.keyFile());
  }

  /** The configured shards, or one shard for {@link #url}. */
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
      // getHost() would reject names with an underscore, which containers often have.
      return (url.startsWith("http://") || url.startsWith("https://"))
          && uri.getAuthority() != null
          && uri.toURL().getPort() <= 0xFFFF
          && url.chars().noneMatch(character -> "@?#".indexOf(character) >= 0);
    } catch (URISyntaxException | MalformedURLException e) {
      return false;
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Builds these settings. */
  public static final class Builder extends ClickHouseSettingsBuilder {
    private Builder() {}

    /** Adds a shard. */
    public Builder shard(Shard shard) {
      return shards(Stream.concat(shards.stream(), Stream.of(shard)).toList());
    }

    /** Adds a server setting. */
    public Builder setting(String name, String value) {
      Map<String, String> all = new HashMap<>(settings);
      all.put(name, value);
      return settings(all);
    }
  }
}
