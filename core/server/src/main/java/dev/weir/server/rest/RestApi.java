package dev.weir.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.weir.FailureSummary;
import dev.weir.HttpListener;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.process.BugTrace;
import dev.weir.server.fleet.Fleet;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Answers everything under {@code /api/}. The token is checked before all else, and only in its
 * header: with no cookie and no CORS, a page of another origin can neither read nor change a thing.
 */
public final class RestApi implements HttpHandler {
  public static final String ROOT = "/api/v1";

  private final ApiToken token;
  private final Path dataDirectory;
  private final List<ApiRoute> routes = new ArrayList<>();

  /** {@code dataDirectory} takes the trace of a bug. */
  public RestApi(Fleet fleet, ApiToken token, Path dataDirectory) {
    this.token = token;
    this.dataDirectory = dataDirectory;
    routes.add(ApiRoute.get("/openapi.json", _ -> document()));
    routes.addAll(new PipelineRoutes(fleet).routes());
    routes.addAll(new ErrorRoutes(fleet).routes());
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    String json;
    try {
      authenticate(exchange);
      json = Json.text(dispatch(exchange));
    } catch (RuntimeException e) {
      WeirException failure = Errors.INTERNAL_FAILURE.wrap(e);
      BugTrace.save(failure, dataDirectory);
      refuse(exchange, failure);
      return;
    }
    HttpListener.reply(exchange, 200, "application/json", json.getBytes(UTF_8));
  }

  /** Answers with the failure's HTTP projection, in the form of RFC 9457. */
  static void refuse(HttpExchange exchange, WeirException failure) throws IOException {
    int status = failure.descriptor().projection().httpStatus();
    Row problem =
        FailureSummary.of(failure)
            .toRow()
            .with("type", "urn:weir:error:" + failure.code())
            .with("title", failure.descriptor().message())
            .with("status", (long) status)
            .with("detail", requireNonNullElse(failure.field(ErrorField.REASON), ""));
    HttpListener.reply(
        exchange, status, "application/problem+json", Json.text(problem).getBytes(UTF_8));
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

  private void authenticate(HttpExchange exchange) {
    String reason = "the request has no bearer token, or not the server's";
    try {
      if (token.admits(exchange.getRequestHeaders().getFirst("Authorization"))) {
        return;
      }
    } catch (WeirException _) {
      // The failure names files, which a stranger is not told.
      reason = "the server cannot read its own token";
    }
    exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer realm=\"weir\"");
    throw Errors.CREDENTIALS_INVALID
        .because(reason)
        .with(
            ErrorField.REMEDY,
            "Send the configured token, or else that in .api-token in the server's data directory.");
  }

  /** The first route that fits wins, so a fixed path is listed before one with a variable. */
  private Object dispatch(HttpExchange exchange) {
    String path = exchange.getRequestURI().getPath();
    String method =
        exchange.getRequestMethod().equals("HEAD") ? "GET" : exchange.getRequestMethod();
    Set<String> allowed = new TreeSet<>();
    for (ApiRoute route : routes) {
      Map<String, String> variables =
          path.startsWith(ROOT) ? route.match(path.substring(ROOT.length())) : null;
      if (variables != null && route.method().equals(method)) {
        return route.handler().apply(new ApiRequest(exchange, variables, route.parameters()));
      }
      if (variables != null) {
        allowed.add(route.method());
      }
    }
    if (allowed.isEmpty()) {
      throw RestErrors.RESOURCE_NOT_FOUND.because("the API has no such path");
    }
    exchange.getResponseHeaders().set("Allow", String.join(", ", allowed));
    throw Errors.REQUEST_UNSUPPORTED.because("the path takes " + String.join(" or ", allowed));
  }
}
