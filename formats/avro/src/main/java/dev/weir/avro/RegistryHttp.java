package dev.weir.avro;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.BlockingHttpClient;
import dev.weir.toolkit.net.HttpCall;
import dev.weir.toolkit.net.HttpReply;
import java.net.URI;
import java.util.Optional;
import java.util.Set;

/** Sends requests to a schema registry, and gives each kind of failure its error code. */
final class RegistryHttp {
  static final int MAX_REPLY_BYTES = 4 << 20;
  static final String MAX_REPLY_SIZE = (MAX_REPLY_BYTES >> 20) + " MiB";

  private static final String CHECK_ADDRESS = "Check the registry's address, including its path.";

  private final AvroSettings settings;
  private final RegistryUrl url;

  RegistryHttp(AvroSettings settings) {
    this.settings = settings;
    this.url = RegistryUrl.parse(requireNonNull(settings.registry()));
  }

  String server() {
    return url.server();
  }

  /** A reply that holds a schema, or empty for a 404 with one of the {@code absentCodes}. */
  Optional<JsonNode> get(String path, Set<Integer> absentCodes) {
    HttpReply reply = send(path);
    JsonNode json = Schemas.readJson(reply.body());
    if (reply.status() == 404 && absentCodes.contains(json.path("error_code").asInt())) {
      return Optional.empty();
    }
    if (reply.status() != 200) {
      throw failureOf(reply.status()).with(ErrorField.SERVER_CODE, reply.status());
    }
    if (reply.isTruncated()) {
      throw Errors.SCHEMA_MISMATCH
          .because("the registry's reply is over " + MAX_REPLY_SIZE)
          .with(ErrorField.REMEDY, CHECK_ADDRESS);
    }
    if (!json.path("schema").isTextual()) {
      throw notARegistry();
    }
    return Optional.of(json);
  }

  /** Requests are rare, so each has its own client, which reads the TLS files anew. */
  private HttpReply send(String path) {
    HttpCall call =
        HttpCall.get(URI.create(url.root() + path))
            .header("Accept", "application/vnd.schemaregistry.v1+json, application/json")
            .basicAuth(settings.user(), settings.password());
    try (var client = new BlockingHttpClient(settings.tls(), settings.timeout(), MAX_REPLY_BYTES)) {
      return client.send(call, settings.timeout());
    }
  }

  private static WeirException failureOf(int status) {
    return switch (status) {
      case 404 -> notARegistry();
      case 301, 302, 303, 307, 308 ->
          wrongAddress("the address redirects, and redirects are not followed");
      case 401, 403, 408, 429, 504 -> HttpReply.failureOf(status);
      default -> Errors.CONNECTION_FAILED.because("the registry answered with an error");
    };
  }

  static WeirException notARegistry() {
    return wrongAddress("the reply is not that of a schema registry");
  }

  private static WeirException wrongAddress(String reason) {
    return Errors.NOT_FOUND
        .because(reason)
        .with(ErrorField.SETTING, "registry")
        .with(ErrorField.REMEDY, CHECK_ADDRESS);
  }
}
