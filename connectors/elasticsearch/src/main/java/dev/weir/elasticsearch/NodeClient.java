package dev.weir.elasticsearch;

import dev.weir.api.Settings;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.net.BlockingHttpClient;
import dev.weir.toolkit.net.HttpCall;
import dev.weir.toolkit.net.HttpReply;
import java.net.URI;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends requests to one node, reading the secrets again for each. Thread-safe. */
final class NodeClient {
  static final int MAX_REPLY_BYTES = 256 << 20;

  /** Jackson must not cache property names, since a mapping's names come from records. */
  private static final JsonMapper JSON =
      new JsonMapper(
          JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES).build());

  private final ElasticsearchSettings settings;
  private final URI address;
  private final BlockingHttpClient http;

  NodeClient(String url, ElasticsearchSettings settings, BlockingHttpClient http) {
    this.address = ElasticsearchSettings.addressOf(url);
    this.settings = settings;
    this.http = http;
  }

  String name() {
    return address.getAuthority();
  }

  /** A refusal to show the cluster's health still proves that the credentials are good. */
  void checkHealth() {
    ApiResult health = call("GET", "/_cluster/health?local=true");
    boolean isAuthenticated =
        health.isApiUnavailable()
            || (health.status() == 403 && health.type().equals("security_exception"));
    if (!isAuthenticated && !health.orThrow().has("cluster_name")) {
      throw ElasticsearchErrors.notUnderstood();
    }
  }

  /**
   * The rows whose document is not known to be absent. Unlike a search, a multi-get sees writes
   * before a refresh.
   */
  int[] findStored(DocumentBlock documents) {
    ObjectNode request = JSON.createObjectNode();
    ArrayNode wanted = request.putArray("docs");
    for (int row = 0; row < documents.rowCount(); row++) {
      DocumentAction action = documents.action(row);
      wanted.addObject().put("_index", action.index()).put("_id", action.id());
    }
    byte[] body = JSON.writeValueAsBytes(request);
    JsonNode answers = call("POST", "/_mget?_source=false", body).orThrow().path("docs");
    return IntStream.range(0, documents.rowCount())
        .filter(row -> !isAbsent(answers.path(row)))
        .toArray();
  }

  ApiResult call(String method, String path) {
    return send(request(method, path));
  }

  ApiResult call(String method, String path, byte[] json) {
    return send(request(method, path).body("application/json", json));
  }

  /** Throws for a reply with {@code Retry-After}, since a result carries no headers. */
  private ApiResult send(HttpCall call) {
    HttpReply reply = http.send(call, settings.requestTimeout());
    if (reply.isTruncated()) {
      throw Errors.CONNECTION_FAILED.because("the reply is over " + MAX_REPLY_BYTES + " bytes");
    }
    if (reply.status() >= 400 && reply.retryAfter().isPresent()) {
      throw reply.failure();
    }
    return new ApiResult(reply.status(), parse(reply.body()));
  }

  /** A proxy's reply may not be JSON. */
  private static JsonNode parse(byte[] body) {
    try {
      return JSON.readTree(body);
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }

  private HttpCall request(String method, String path) {
    HttpCall request =
        new HttpCall(method, URI.create(address + path))
            .basicAuth(settings.user(), settings.password());
    if (settings.apiKey() != null) {
      String key = settings.apiKey().reveal().strip();
      Settings.require(key.matches("[\\w+/=-]+"), "api_key", "must be the key's encoded form");
      request.header("Authorization", "ApiKey " + key);
    }
    return request;
  }

  private static boolean isAbsent(JsonNode answer) {
    return answer.has("found")
        ? !answer.path("found").asBoolean(true)
        : answer.path("error").path("type").asString("").equals(ElasticsearchErrors.NO_INDEX);
  }
}
