package dev.weir.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;

/**
 * A real ClickHouse, whose user {@code default} has no password. It keeps {@code system.query_log}
 * (read it after {@code SYSTEM FLUSH LOGS}).
 *
 * <p>The library build listens for plain HTTP and the native protocol only: it refuses HTTPS, and
 * {@code CREATE USER}. Users come from the {@link Builder}.
 */
public final class ClickHouseServer extends Server {
  /** The environment variable that points {@link #shared} at the HTTP URL of another ClickHouse. */
  public static final String URL_VARIABLE = "WEIR_TEST_CLICKHOUSE_URL";

  private static final String SERVE_FOREVER =
      """
      SYSTEM START LISTEN TCP;
      SYSTEM START LISTEN HTTP;
      SELECT sleep(3) FROM system.zeros SETTINGS max_block_size = 1, log_queries = 0 FORMAT Null
      """;
  private static final SharedServer<ClickHouseServer> SHARED =
      new SharedServer<>(ClickHouseServer::externalOrStarted);

  private final String url;
  private final int httpPort = Ports.free();
  private final int nativePort = Ports.free();
  private final String config;
  private final String users;

  private ClickHouseServer(Builder builder, String externalUrl) {
    url = externalUrl.isEmpty() ? "http://" + Ports.HOST + ":" + httpPort : externalUrl;
    config = builder.config.toString() + builder.clustersElement();
    users = builder.users.toString();
  }

  /** Starts a server of the caller's own. */
  public static ClickHouseServer start() {
    return builder().start();
  }

  /** This JVM's shared server, or the one that {@value #URL_VARIABLE} names. */
  public static ClickHouseServer shared() {
    return SHARED.get();
  }

  /** Whether servers run under emulation on this machine, so that their speed means nothing. */
  public static boolean isEmulated() {
    return Emulation.IS_NEEDED;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The HTTP interface, with no trailing slash. */
  public String url() {
    return url;
  }

  /**
   * The native protocol's port. It means nothing for a server that {@value #URL_VARIABLE} names.
   */
  public int nativePort() {
    return nativePort;
  }

  /**
   * Runs one statement and returns its output without the last line break, tab-separated unless the
   * statement names a format.
   *
   * @throws IllegalStateException with the server's message, if the statement fails
   */
  public String query(String sql) {
    return query(sql, Map.of());
  }

  /** As {@link #query(String)}, with values for the statement's {@code {name:Type}} parameters. */
  public String query(String sql, Map<String, ?> parameters) {
    // Without the wait, a failure after the first rows would arrive under status 200.
    StringBuilder target = new StringBuilder(url).append("/?wait_end_of_query=1");
    parameters.forEach(
        (name, value) ->
            target.append("&param_" + name + "=" + URLEncoder.encode(value.toString(), UTF_8)));
    String output = Http.post(target.toString(), "text/plain; charset=utf-8", sql);
    return output.endsWith("\n") ? output.substring(0, output.length() - 1) : output;
  }

  @Override
  void prepare() {
    writeFile(
        "config.xml",
        """
        <clickhouse>
          <users_config>users.xml</users_config>
          <query_log><database>system</database><table>query_log</table></query_log>
          %s
        </clickhouse>
        """
            .formatted(config));
    writeFile(
        "users.xml",
        """
        <clickhouse>
          <profiles><default/></profiles>
          <users>%s</users>
        </clickhouse>
        """
            .formatted(users));
  }

  @Override
  List<String> command() {
    return ClickHouseInstallation.command(
        "--config-file=config.xml",
        "--path=" + directory().resolve("data"),
        "--listen_host=" + Ports.HOST,
        "--http_port=" + httpPort,
        "--tcp_port=" + nativePort,
        "--query=" + SERVE_FOREVER);
  }

  @Override
  void probe() {
    query("SELECT 1");
  }

  private static ClickHouseServer externalOrStarted() {
    String external = System.getenv().getOrDefault(URL_VARIABLE, "").replaceFirst("/$", "");
    return external.isEmpty() ? start() : new ClickHouseServer(builder(), external);
  }

  /** Settings that differ from the default server's. */
  public static final class Builder {
    private final StringBuilder config = new StringBuilder();
    private final StringBuilder clusters = new StringBuilder();
    private final StringBuilder users = new StringBuilder();

    private Builder() {
      user("default", "");
    }

    /** Adds a user, who may do anything unless limited to grants such as {@code SELECT ON *.*}. */
    public Builder user(String name, String password, String... grants) {
      users.append("<" + name + "><profile>default</profile>" + element("password", password));
      if (grants.length > 0) {
        users.append("<grants>");
        for (String grant : grants) {
          users.append(element("query", "GRANT " + grant));
        }
        users.append("</grants>");
      }
      users.append("</" + name + ">");
      return this;
    }

    /** Defines a cluster of running servers, for a {@code Distributed} table on the new one. */
    public Builder cluster(String name, Shard... shards) {
      clusters.append("<" + name + ">");
      for (Shard shard : shards) {
        clusters.append("<shard>" + element("weight", shard.weight()) + "<replica>");
        clusters.append(element("host", Ports.HOST) + element("port", shard.server().nativePort()));
        clusters.append("</replica></shard>");
      }
      clusters.append("</" + name + ">");
      return this;
    }

    /** Adds elements to the root of the server's {@code config.xml}. */
    public Builder config(String xml) {
      config.append(xml);
      return this;
    }

    public ClickHouseServer start() {
      return launch(new ClickHouseServer(this, ""));
    }

    private String clustersElement() {
      return clusters.isEmpty() ? "" : "<remote_servers>" + clusters + "</remote_servers>";
    }

    private static String element(String name, Object text) {
      return "<%s><![CDATA[%s]]></%s>".formatted(name, text, name);
    }
  }

  /** One shard of a cluster, and its share of the rows. */
  public record Shard(ClickHouseServer server, int weight) {}
}
