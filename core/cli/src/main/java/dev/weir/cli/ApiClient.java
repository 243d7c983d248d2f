package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.FailureSummary;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.server.rest.ApiToken;
import dev.weir.server.rest.RestApi;
import dev.weir.toolkit.net.BlockingHttpClient;
import dev.weir.toolkit.net.HttpCall;
import dev.weir.toolkit.net.HttpReply;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Calls a server's REST API. */
final class ApiClient implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

  /** A start or stop is answered only after the drain, whose timeout the pipeline sets. */
  private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(10);

  private static final int MAX_REPLY_BYTES = 16 << 20;

  private final URI url;
  private final ApiToken token;
  private final BlockingHttpClient http;

  /** A failure that the server has reported. */
  static final class ServerFailure extends RuntimeException {
    final FailureSummary failure;

    ServerFailure(FailureSummary failure) {
      super(failure.code());
      this.failure = failure;
    }
  }

  ApiClient(URI url, ApiToken token, ClientTls tls) {
    this.url = url;
    this.token = token;
    this.http = new BlockingHttpClient(tls, CONNECT_TIMEOUT, MAX_REPLY_BYTES);
  }

  /** One pipeline, or all if {@code name} is null. */
  Row status(@Nullable String name) {
    return send("GET", name == null ? "" : "/" + URLEncoder.encode(name, UTF_8), READ_TIMEOUT);
  }

  /** Sends the command {@code start} or {@code stop}. */
  Row command(String name, String command) {
    return send("POST", "/" + URLEncoder.encode(name, UTF_8) + "/" + command, COMMAND_TIMEOUT);
  }

  @Override
  public void close() {
    http.close();
  }

  private Row send(String method, String path, Duration timeout) {
    URI uri =
        URI.create(url.toString().replaceFirst("/$", "") + RestApi.ROOT + "/pipelines" + path);
    HttpCall call = new HttpCall(method, uri).header("Authorization", token.authorization());
    try {
      return read(http.send(call, timeout));
    } catch (WeirException e) {
      throw e.with(ErrorField.SERVER, url.getAuthority())
          .with(
              ErrorField.REMEDY,
              "Check that weir serve is running, and give its address with --url.");
    }
  }

  private static Row read(HttpReply reply) {
    FailureSummary failure;
    try {
      Row body = Json.parser(JsonSettings.WIDEST).apply(reply.text());
      if (reply.status() == 200 && body.containsKey("time")) {
        return body;
      }
      failure = FailureSummary.fromRow(body);
    } catch (RuntimeException _) {
      throw Errors.BODY_INVALID
          .because("the reply is not that of Weir's API")
          .with(ErrorField.SERVER_CODE, reply.status());
    }
    throw new ServerFailure(failure);
  }
}
