package dev.weir.server.rest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.FailureSummary;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.process.BugTrace;
import dev.weir.server.supervisor.PipelineSupervisor;
import dev.weir.server.supervisor.ServerErrors;
import dev.weir.toolkit.net.BlockingHttpServer;
import dev.weir.toolkit.net.HttpServerExchange;
import dev.weir.toolkit.text.ValueJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Handles every path under {@code /api/}. It checks the token first, and accepts it only in the
 * header. With no cookie and no CORS, a page of another origin can neither read nor change
 * anything.
 */
public final class RestApi implements BlockingHttpServer.Handler {
  public static final String ROOT = "/api/v1";

  private final ApiToken token;
  private final Path dataDirectory;
  private final List<ApiRoute> routes = new ArrayList<>();

  /** The stack trace of a bug is saved in {@code dataDirectory}. */
  public RestApi(PipelineSupervisor supervisor, ApiToken token, Path dataDirectory) {
    this.token = token;
    this.dataDirectory = dataDirectory;
    routes.add(ApiRoute.get("/openapi.json", _ -> document()));
    routes.addAll(new PipelineRoutes(supervisor).routes());
    routes.addAll(new ErrorRoutes(supervisor).routes());
  }

  @Override
  public void handle(HttpServerExchange exchange) throws IOException {
    byte[] json;
    try {
      authenticate(exchange);
      json = ValueJson.bytes(dispatch(exchange));
    } catch (RuntimeException e) {
      WeirException failure = Errors.INTERNAL_FAILURE.wrap(e);
      BugTrace.save(failure, dataDirectory);
      refuse(exchange, failure);
      return;
    }
    exchange.reply(200, "application/json", json);
  }

  /** Replies with the failure's HTTP status and an RFC 9457 problem document. */
  static void refuse(HttpServerExchange exchange, WeirException failure) throws IOException {
    int status = failure.descriptor().projection().httpStatus();
    Row problem =
        FailureSummary.of(failure)
            .toRow()
            .with("type", "urn:weir:error:" + failure.code())
            .with("title", failure.descriptor().message())
            .with("status", (long) status)
            .with("detail", requireNonNullElse(failure.field(ErrorField.REASON), ""));
    exchange.reply(status, "application/problem+json", ValueJson.bytes(problem));
  }

  List<ApiRoute> routes() {
    return routes;
  }

  static Object document() {
    try (InputStream in = requireNonNull(RestApi.class.getResourceAsStream("openapi.yaml"))) {
      return new Load(LoadSettings.builder().build()).loadFromInputStream(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void authenticate(HttpServerExchange exchange) {
    String reason = "the request has no bearer token, or not the server's";
    try {
      if (token.accepts(exchange.header("Authorization"))) {
        return;
      }
    } catch (WeirException _) {
      // The failure names files, which an unauthenticated caller must not learn.
      reason = "the server cannot read its own token";
    }
    exchange.setReplyHeader("WWW-Authenticate", "Bearer realm=\"weir\"");
    throw Errors.CREDENTIALS_INVALID
        .because(reason)
        .with(
            ErrorField.REMEDY,
            "Send the configured token, or else that in .api-token in the server's data directory.");
  }

  /** The first route that fits wins, so a fixed path is listed before one with a variable. */
  private Object dispatch(HttpServerExchange exchange) {

    String method = exchange.method().equals("HEAD") ? "GET" : exchange.method();
    Set<String> allowed = new TreeSet<>();
    for (ApiRoute route : routes) {
      Matcher match = route.match(exchange.path());
      if (match.matches()) {
        if (route.method().equals(method)) {
          return route.handler().apply(new ApiRequest(exchange, match, route.parameters()));
        }
        allowed.add(route.method());
      }
    }
    if (allowed.isEmpty()) {
      throw ServerErrors.RESOURCE_NOT_FOUND.because("the API has no such path");
    }
    exchange.setReplyHeader("Allow", String.join(", ", allowed));
    throw Errors.REQUEST_UNSUPPORTED.because("the path takes " + String.join(" or ", allowed));
  }
}
