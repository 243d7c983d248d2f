package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.RunningPipeline;
import dev.weir.api.net.ServerTls;
import dev.weir.process.AdminPort;
import dev.weir.process.Probes;
import dev.weir.server.rest.ApiToken;
import dev.weir.server.rest.RestApi;
import dev.weir.server.rest.StaticFiles;
import dev.weir.server.supervisor.FolderWatch;
import dev.weir.server.supervisor.PipelineFolder;
import dev.weir.server.supervisor.PipelineSupervisor;
import dev.weir.server.supervisor.PipelineVersion;
import dev.weir.server.supervisor.SupervisorMetrics;
import dev.weir.steps.StepPipeline;
import dev.weir.toolkit.net.BlockingHttpServer;
import dev.weir.toolkit.net.HttpServerExchange;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Serves the REST API, the probes and the console on one port. The constructor binds the port, so
 * that no pipeline starts if it is taken. The caller then calls either {@link #supervise} or {@link
 * #show}. Not thread-safe.
 */
public final class Server implements AutoCloseable {
  /**
   * With these headers a page loads only this server's files, runs no inline code, cannot turn text
   * into markup, and cannot be framed.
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
  private final BlockingHttpServer listener;
  private @Nullable PipelineSupervisor supervisor;
  private @Nullable FolderWatch watch;

  /** Binds the port, but does not serve requests yet. */
  public Server(ServerSettings settings) {
    ApiToken configured = settings.token();
    ServerTls tls = settings.tls();
    this.settings = settings;
    this.token =
        configured != null
            ? configured
            : ApiToken.generatedIn(ApiToken.defaultFile(settings.dataDirectory()));
    this.listener = AdminPort.bind(settings.address(), tls);
  }

  /** Runs the pipeline files of a folder, except the ignored ones, and follows their changes. */
  public void supervise(Path directory, Predicate<Path> isIgnored, Defaults defaults) {
    PipelineSupervisor all =
        new PipelineSupervisor(PipelineSupervisor.Command.SERVE, settings.dataDirectory());
    supervisor = all;
    watch = FolderWatch.start(new PipelineFolder(directory, isIgnored, defaults, all));
    serve(all);
  }

  /** Serves one run that the caller has started. The process ends when that run does. */
  public void show(Path file, StepPipeline pipeline, RunningPipeline running) {
    PipelineSupervisor one =
        new PipelineSupervisor(PipelineSupervisor.Command.RUN, settings.dataDirectory());
    supervisor = one;
    one.adopt(new PipelineVersion(file, "", pipeline), running);
    serve(one);
  }

  /** Scheme, host and port, for a client on this machine. */
  public String url() {
    boolean isWildcard = listener.address().getAddress().isAnyLocalAddress();
    String host = isWildcard ? "localhost" : settings.address().getHostString();
    return (settings.tls() == null ? "http://" : "https://")
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + listener.address().getPort();
  }

  /** A link to the console with the token in its fragment, which browsers do not send. */
  public String signInUrl() {
    return url() + "/#token=" + URLEncoder.encode(token.reveal(), UTF_8);
  }

  /** Whether the token and error records could cross a network unencrypted. */
  public boolean isExposed() {
    return settings.tls() == null && !listener.address().getAddress().isLoopbackAddress();
  }

  /** Drains the pipelines, and keeps serving requests until they have ended. */
  @Override
  public void close() {
    if (watch != null) {
      watch.close();
    }
    if (supervisor != null) {
      supervisor.close();
    }
    listener.close();
  }

  private void serve(PipelineSupervisor served) {
    listener.serve(
        new Site(
            new RestApi(served, token, settings.dataDirectory()),
            new Probes(served::readiness, () -> SupervisorMetrics.scrape(served)),
            new StaticFiles()));
  }

  private record Site(RestApi api, Probes probes, StaticFiles files)
      implements BlockingHttpServer.Handler {
    @Override
    public void handle(HttpServerExchange exchange) throws IOException {
      HEADERS.forEach(exchange::setReplyHeader);
      String path = exchange.path();
      BlockingHttpServer.Handler handler =
          path.startsWith("/api/") ? api : Probes.PATHS.contains(path) ? probes : files;
      handler.handle(exchange);
    }
  }
}
