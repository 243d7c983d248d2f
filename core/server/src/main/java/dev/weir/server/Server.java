package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import dev.weir.HttpListener;
import dev.weir.Probes;
import dev.weir.RunningPipeline;
import dev.weir.api.net.ServerTls;
import dev.weir.server.fleet.Fleet;
import dev.weir.server.fleet.FleetMetrics;
import dev.weir.server.fleet.FolderWatch;
import dev.weir.server.fleet.PipelineFolder;
import dev.weir.server.fleet.PipelineVersion;
import dev.weir.server.rest.ApiToken;
import dev.weir.server.rest.RestApi;
import dev.weir.server.rest.StaticFiles;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * One port with the REST API, the probes and the console's files, and the pipelines behind it. It
 * is bound first, so that a port which is taken starts nothing, and then given either a folder or
 * one run. For one thread.
 */
public final class Server implements AutoCloseable {
  /**
   * A page loads only this server's own files, runs no inline code, cannot turn a text into markup,
   * and cannot be framed.
   */
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                  + " connect-src 'self'; base-uri 'none'; form-action 'none';"
                  + " frame-ancestors 'none'; require-trusted-types-for 'script';"
                  + " trusted-types 'none'",
          "X-Content-Type-Options", "nosniff",
          "Referrer-Policy", "no-referrer",
          "Cross-Origin-Resource-Policy", "same-origin",
          "Cache-Control", "no-store");

  private final ServerSettings settings;
  private final ApiToken token;
  private final HttpListener listener;
  private @Nullable Fleet fleet;
  private @Nullable FolderWatch watch;

  /** Takes the port, and answers nothing yet. */
  public Server(ServerSettings settings) {
    ApiToken configured = settings.token();
    ServerTls tls = settings.tls();
    this.settings = settings;
    this.token =
        configured != null
            ? configured
            : ApiToken.generatedIn(ApiToken.usualFile(settings.dataDirectory()));
    this.listener = HttpListener.bind(settings.address(), tls == null ? null : configurator(tls));
  }

  /** Runs the pipeline files of a folder, but for the ignored ones, and follows their changes. */
  public void supervise(Path directory, Predicate<Path> isIgnored, Defaults defaults) {
    Fleet all = new Fleet(Fleet.Role.SUPERVISOR, settings.dataDirectory());
    fleet = all;
    watch = FolderWatch.start(new PipelineFolder(directory, isIgnored, defaults, all));
    serve(all);
  }

  /** Shows a run that the caller has started, and with which the process will end. */
  public void show(Path file, StepPipeline pipeline, RunningPipeline running) {
    Fleet one = new Fleet(Fleet.Role.RUNNER, settings.dataDirectory());
    fleet = one;
    one.adopt(new PipelineVersion(file, "", pipeline), running);
    serve(one);
  }

  /** Scheme, host and port, for a client on this machine. */
  public String url() {
    boolean isEverywhere = listener.address().getAddress().isAnyLocalAddress();
    String host = isEverywhere ? "localhost" : settings.address().getHostString();
    return (settings.tls() == null ? "http://" : "https://")
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + listener.address().getPort();
  }

  /** Holds the token, in the fragment, which a browser sends to no server. */
  public String signInUrl() {
    return url() + "/#token=" + URLEncoder.encode(token.reveal(), UTF_8);
  }

  /** Whether the token and error records could cross a network unencrypted. */
  public boolean isExposed() {
    return settings.tls() == null && !listener.address().getAddress().isLoopbackAddress();
  }

  /** Drains the pipelines, and answers until they have ended. */
  @Override
  public void close() {
    if (watch != null) {
      watch.close();
    }
    if (fleet != null) {
      fleet.close();
    }
    listener.close();
  }

  private void serve(Fleet served) {
    listener.serve(
        new Site(
            new RestApi(served, token, settings.dataDirectory()),
            new Probes(served::readiness, () -> FleetMetrics.scrape(served)),
            new StaticFiles()));
  }

  private static HttpsConfigurator configurator(ServerTls tls) {
    return new HttpsConfigurator(tls.sslContext()) {
      @Override
      public void configure(HttpsParameters connection) {
        SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
        parameters.setNeedClientAuth(tls.needsClientCertificate());
        connection.setSSLParameters(parameters);
      }
    };
  }

  private record Site(RestApi api, Probes probes, StaticFiles files) implements HttpHandler {
    @Override
    public void handle(HttpExchange exchange) throws IOException {
      HEADERS.forEach(exchange.getResponseHeaders()::set);
      String path = requireNonNullElse(exchange.getRequestURI().getPath(), "");
      HttpHandler handler =
          path.startsWith("/api/") ? api : Probes.PATHS.contains(path) ? probes : files;
      handler.handle(exchange);
    }
  }
}
