package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** A real Elasticsearch or OpenSearch, as a single node. */
public final class SearchServer extends Server {
  /** The superuser of {@link #startSecured()}. */
  public static final String USER = "weir";

  public static final String PASSWORD = "weir-secret";

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  private static final SharedServer<SearchServer> ELASTICSEARCH =
      new SharedServer<>(() -> start(Product.ELASTICSEARCH));
  private static final SharedServer<SearchServer> OPENSEARCH =
      new SharedServer<>(() -> start(Product.OPENSEARCH));

  private final int port = Ports.free();
  private final Product product;
  private final boolean secured;
  private final List<String> jvmOptions;
  private @Nullable HttpClient client;

  /** The two servers that speak the bulk API. */
  public enum Product {
    ELASTICSEARCH,
    OPENSEARCH
  }

  private SearchServer(Product product, boolean secured, List<String> jvmOptions) {
    this.product = product;
    this.secured = secured;
    this.jvmOptions = jvmOptions;
  }

  /** This JVM's shared server. It takes requests of up to 4 MiB. */
  public static SearchServer shared(Product product) {
    return (product == Product.ELASTICSEARCH ? ELASTICSEARCH : OPENSEARCH).get();
  }

  public static SearchServer start(Product product) {
    return start(product, Commands.QUICK_START_JVM);
  }

  public static SearchServer start(Product product, List<String> jvmOptions) {
    return launch(new SearchServer(product, false, jvmOptions));
  }

  /** Elasticsearch with its security module: HTTPS, users and API keys. */
  public static SearchServer startSecured() {
    return launch(new SearchServer(Product.ELASTICSEARCH, true, Commands.QUICK_START_JVM));
  }

  public String url() {
    return (secured ? "https://" : "http://") + Ports.HOST + ":" + port;
  }

  /** The PEM certificate of a secured server. */
  public Path certificate() {
    return TestCertificate.in(directory()).pem();
  }

  /** Sends JSON, and gives the reply, with exact decimals. Any status but 2xx is a failure. */
  public JsonNode call(String method, String path, String body) {
    String credentials =
        Base64.getEncoder().encodeToString((USER + ":" + PASSWORD).getBytes(UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .header("Content-Type", "application/json")
            .header("Authorization", "Basic " + credentials)
            .timeout(Duration.ofMinutes(2))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpClient http = client();
    HttpResponse<String> reply =
        unchecked(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
    if (reply.statusCode() / 100 != 2) {
      throw new IllegalStateException("HTTP " + reply.statusCode() + ": " + reply.body());
    }
    return JSON.readTree(reply.body());
  }

  /** All the documents of these indexes, each with its {@code _index}, {@code _id} and so on. */
  public List<JsonNode> hits(String indexes) {
    call("POST", "/" + indexes + "/_refresh", "");
    List<JsonNode> hits = new ArrayList<>();
    JsonNode page = call("GET", "/" + indexes + "/_search?scroll=1m&size=10000&sort=_doc", "");
    while (!page.at("/hits/hits").isEmpty()) {
      hits.addAll(page.at("/hits/hits").values());
      String next = "{\"scroll\": \"1m\", \"scroll_id\": " + page.get("_scroll_id") + "}";
      page = call("POST", "/_search/scroll", next);
    }
    return hits;
  }

  public long count(String indexes) {
    call("POST", "/" + indexes + "/_refresh", "");
    return call("GET", "/" + indexes + "/_count", "").get("count").asLong();
  }

  @Override
  void prepare() {
    String settings =
        """
        path.home: %s
        node.name: node
        network.host: %s
        http.port: %d
        http.max_content_length: 4mb
        transport.port: %d
        discovery.type: single-node
        cluster.routing.allocation.disk.threshold_enabled: false
        indices.breaker.total.use_real_memory: false
        """
            .formatted(directory(), Ports.HOST, port, Ports.free());
    writeFile("node.yml", secured ? settings + prepareSecurity() : settings);
  }

  private String prepareSecurity() {
    var _ = TestCertificate.create(directory()).keyPem();
    writeFile("users", USER + ":" + hashOfPassword() + "\n");
    writeFile("users_roles", "superuser:" + USER + "\n");
    return """
    xpack.security.enabled: true
    xpack.security.http.ssl.enabled: true
    xpack.security.http.ssl.certificate: server.pem
    xpack.security.http.ssl.key: server.key
    """;
  }

  /** The password as the server's file of users holds it. */
  private static String hashOfPassword() {
    byte[] salt = new byte[32];
    PBEKeySpec key = new PBEKeySpec(PASSWORD.toCharArray(), salt, 1_000, 256);
    byte[] hash =
        unchecked(() -> SecretKeyFactory.getInstance("PBKDF2withHMACSHA512").generateSecret(key))
            .getEncoded();
    Base64.Encoder base64 = Base64.getEncoder();
    return "{PBKDF2}1000$" + base64.encodeToString(salt) + "$" + base64.encodeToString(hash);
  }

  @Override
  List<String> command() {
    List<String> arguments = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
    arguments.addAll(
        product == Product.ELASTICSEARCH
            ? SearchInstallation.elasticsearch(secured)
            : SearchInstallation.openSearch());
    return Commands.java(jvmOptions, arguments.toArray(String[]::new));
  }

  @Override
  void probe() {
    call("GET", "/_cluster/health?wait_for_status=yellow&timeout=1s", "");
  }

  private synchronized HttpClient client() {
    if (client == null) {
      HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
      client =
          (secured ? builder.sslContext(TestCertificate.in(directory()).sslContext()) : builder)
              .build();
    }
    return client;
  }
}
