package dev.weir.elasticsearch;

import dev.weir.api.Settings;
import dev.weir.toolkit.net.HttpCaller;
import dev.weir.toolkit.net.HttpFailures;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Makes requests of one node, from any I/O thread. Secrets are revealed anew for each. */
final class Node {
  private static final int MAX_REPLY_BYTES = 256 << 20;

  /** It keeps no table of the keys that it has seen, since a mapping's keys come from records. */
  private static final JsonMapper JSON =
      new JsonMapper(
          JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES).build());

  private final ElasticsearchSettings settings;
  private final URI address;
  private final HttpCaller caller;

  Node(String url, ElasticsearchSettings settings, HttpCaller caller) {
    this.address = ElasticsearchSettings.addressOf(url);
    this.settings = settings;
    this.caller = caller;
  }

  String name() {
    return address.getAuthority();
  }

  /** Being refused the cluster's health still shows that the credentials are good. */
  void greet() {
    Outcome health = call("GET", "/_cluster/health?local=true");
    boolean isKnown =
        health.isNotOffered()
            || (health.status() == 403 && health.type().equals("security_exception"));
    if (!isKnown && !health.orThrow().has("cluster_name")) {
      throw ElasticsearchErrors.notUnderstood();
    }
  }

  Outcome call(String method, String path) {
    return send(request(path).method(method, HttpRequest.BodyPublishers.noBody()));
  }

  /** Sends a body of JSON. */
  Outcome call(String method, String path, byte[] body) {
    return send(
        request(path)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  /** An overloaded server is thrown, as its wish for a pause is in a header. */
  private Outcome send(HttpRequest.Builder request) {
    HttpResponse<byte[]> reply =
        caller.send(
            request.build(),
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofByteArray(), MAX_REPLY_BYTES),
            settings.requestTimeout());
    if (reply.statusCode() >= 400 && HttpFailures.retryAfter(reply).isPresent()) {
      throw HttpFailures.of(reply);
    }
    return new Outcome(reply.statusCode(), parse(reply.body()));
  }

  /** A proxy's reply may be no JSON. */
  private static JsonNode parse(byte[] body) {
    try {
      return JSON.readTree(body);
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path)).header("User-Agent", "weir");
    if (settings.user() != null) {
      request.header("Authorization", HttpCaller.basic(settings.user(), settings.password()));
    } else if (settings.apiKey() != null) {
      String key = settings.apiKey().reveal().strip();
      Settings.require(key.matches("[\\w+/=-]+"), "api_key", "must be the key's encoded form");
      request.header("Authorization", "ApiKey " + key);
    }
    return request;
  }
}
