package dev.weir.elasticsearch;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowFunction;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of an {@link ElasticsearchSink}. */
public record ElasticsearchSettings(
    @Setting("The `http` or `https` address of a node, or a list of nodes of one cluster.")
        List<String> url,
    @Setting(
            "The index, alias or data stream. Without it, each table of a change stream has an index of its own name.")
        @Nullable String index,
    @Setting("An expression that names each record's index, in place of `index`.")
        @Nullable RowFunction indexFrom,
    @Setting("Other names for the indexes of a change stream, by table: `{ orders: sales }`.")
        @Default("{}")
        Map<String, String> indexes,
    @Setting(
            "An expression that gives each document's id. Without it, ids come from the batch's token.")
        @Nullable RowFunction id,
    @Setting(
            "What a record does to a document of the same id: `index` replaces it, and `create` leaves it, as data streams need.")
        @Default("index")
        Action action,
    @Setting("An expression for the field `@timestamp`, which data streams need.")
        @Nullable RowFunction timestamp,
    @Setting(
            "Whether the sink creates a missing index, with a mapping that truncates no number unless a template gives it one. If `false`, that is left to the server.")
        @Default("true")
        boolean createIndex,
    @Setting("The user, for basic authentication.") @Nullable String user,
    @Setting("The user's password.") @Nullable Secret password,
    @Setting("An API key, in its `encoded` form.") @Nullable Secret apiKey,
    @Setting("Which servers to trust over HTTPS, and the client's certificate.") @Default("{}")
        ClientTls tls,
    @Setting(
            "How many batches may be under way. With `id` or a change stream it is always 1, to keep their order.")
        @Default("2")
        int writesInFlight,
    @Setting("How long connecting may take.") @Default("10s") Duration connectTimeout,
    @Setting("How long one request may take before it is retried.") @Default("90s")
        Duration requestTimeout,
    @Setting("When a batch is sent.") @Default("{}") Batching batch) {

  /** What a record does to a stored document of its id. */
  public enum Action {
    /** Replaces it. */
    INDEX,
    /** Leaves it as it is, and counts as written. */
    CREATE
  }

  public ElasticsearchSettings {
    url = List.copyOf(url);
    indexes = Map.copyOf(indexes);
    require(!url.isEmpty(), "url", "needs the address of a node");
    for (String node : url) {
      boolean isSecure = addressOf(node).getScheme().equals("https");
      require(isSecure || tls.equals(ClientTls.DEFAULT), "tls", "needs every url to be https");
    }
    if (index != null) {
      Settings.requireLiteral(
          index,
          "index",
          "Use index_from, an expression such as \"'logs-' + at.format('yyyy.MM.dd', 'UTC')\".");
    }
    indexes
        .values()
        .forEach(name -> Settings.requireLiteral(name, "indexes", "Write each table's index out."));
    require(index == null || NameRules.isIndex(index), "index", NameRules.INDEX_RULE);
    require(index == null || indexFrom == null, "index_from", "cannot go with index");
    require(index == null || indexes.isEmpty(), "indexes", "cannot go with index");
    require(
        indexes.values().stream().allMatch(NameRules::isIndex), "indexes", NameRules.INDEX_RULE);
    require((user == null) == (password == null), "user", "and password go together");
    require(user == null || !user.contains(":"), "user", "must not hold a colon");
    require(user == null || apiKey == null, "api_key", "cannot go with user");
    require(writesInFlight > 0 && writesInFlight <= 64, "writes_in_flight", "must be from 1 to 64");
    Settings.requirePositive(connectTimeout, "connect_timeout");
    Settings.requirePositive(requestTimeout, "request_timeout");
  }

  /** A failure has no cause, since that would quote an address that may hold a password. */
  static URI addressOf(String url) {
    try {
      URI address = new URI(url.strip().replaceFirst("/+$", ""));
      require(
          address.getHost() != null
              && address.getPort() <= 0xffff
              && ("http".equals(address.getScheme()) || "https".equals(address.getScheme()))
              && address.getQuery() == null
              && address.getFragment() == null,
          "url",
          "must be http:// or https:// and a host, with no query");
      require(address.getUserInfo() == null, "url", "must leave credentials to user and password");
      return address;
    } catch (URISyntaxException _) {
      throw Errors.CONFIGURATION_INVALID
          .because("is not a valid address")
          .with(ErrorField.SETTING, "url");
    }
  }

  /** The index of a change stream's table. */
  String indexOf(String table) {
    String name =
        index != null
            ? index
            : indexes.getOrDefault(
                table, table.replaceFirst("^public\\.", "").toLowerCase(Locale.ROOT));
    require(
        NameRules.isIndex(name), "indexes", "needs the name of an index for the table " + table);
    return name;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs a URL and, unless the source is a change stream, an index. */
  public static final class Builder extends ElasticsearchSettingsBuilder {
    private Builder() {}
  }
}
