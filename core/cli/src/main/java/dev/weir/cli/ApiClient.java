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
import dev.weir.toolkit.net.HttpCaller;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Calls a server's REST API. */
final class ApiClient implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

  /** An order is answered after the drain, whose limit is the pipeline's to set. */
  private static final Duration ORDER_TIMEOUT = Duration.ofMinutes(10);

  private static final long MAX_REPLY_BYTES = 16 << 20;

  private final URI url;
  private final ApiToken token;
  private final HttpCaller caller;

  /** The server's own failure. */
  static final class Refusal extends RuntimeException {
    final FailureSummary failure;

    Refusal(FailureSummary failure) {
      super(failure.code());
      this.failure = failure;
    }
  }

  ApiClient(URI url, ApiToken token, ClientTls tls) {
    this.url = url;
    this.token = token;
    this.caller = new HttpCaller(tls, CONNECT_TIMEOUT);
  }

  Row overview() {
    return send("GET", "/pipelines", READ_TIMEOUT);
  }

  Row pipeline(String name) {
    return send("GET", pathOf(name), READ_TIMEOUT);
  }

  /** {@code order} is {@code start} or {@code stop}. */
  Row order(String name, String order) {
    return send("POST", pathOf(name) + "/" + order, ORDER_TIMEOUT);
  }

  @Override
  public void close() {
    caller.close();
  }

  private static String pathOf(String name) {
    return "/pipelines/" + URLEncoder.encode(name, UTF_8);
  }

  private Row send(String method, String path, Duration timeout) {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(url.toString().replaceFirst("/$", "") + RestApi.ROOT + path))
            .header("Authorization", token.authorization())
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    try {
      return read(
          caller.send(
              request,
              HttpResponse.BodyHandlers.limiting(
                  HttpResponse.BodyHandlers.ofString(), MAX_REPLY_BYTES),
              timeout));
    } catch (WeirException e) {
      throw e.with(ErrorField.SERVER, url.getAuthority())
          .with(
              ErrorField.REMEDY,
              "Check that weir serve is running, and give its address with --url.");
    }
  }

  private static Row read(HttpResponse<String> reply) {
    FailureSummary failure;
    try {
      Row body = Json.parser(JsonSettings.WIDEST).apply(reply.body());
      if (reply.statusCode() == 200 && body.containsKey("time")) {
        return body;
      }
      failure = FailureSummary.fromRow(body);
    } catch (RuntimeException _) {
      throw Errors.BODY_INVALID
          .because("the reply is not that of Weir's API")
          .with(ErrorField.SERVER_CODE, reply.statusCode());
    }
    throw new Refusal(failure);
  }
}
