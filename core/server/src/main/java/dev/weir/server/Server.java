package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.RunningPipeline;
import dev.weir.api.net.ServerTls;
import dev.weir.process.AdminPort;
import dev.weir.process.Probes;
import dev.weir.server.rest.ApiToken;
import dev.weir.server.rest.RestApi;
import dev.weir.server.rest.StaticFiles;
import dev.weir.server.supervisor.PipelineFolder;
import dev.weir.server.supervisor.PipelineSupervisor;
import dev.weir.server.supervisor.PipelineVersion;
import dev.weir.server.supervisor.SupervisorMetrics;
import dev.weir.steps.StepPipeline;
import dev.weir.toolkit.net.BlockingHttpServer;
import dev.weir.yaml.Defaults;
import java.net.InetSocketAddress;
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

  private final String host;
  private final boolean hasTls;
  private final Path dataDirectory;
  private final ApiToken token;
  private final BlockingHttpServer listener;
  private @Nullable PipelineSupervisor supervisor;
  private @Nullable PipelineFolder folder;

  /**
   * Binds the port, but does not serve requests yet.
   *
   * @param tls null for plain HTTP
   */
  public Server(
      InetSocketAddress address, Path dataDirectory, ApiToken token, @Nullable ServerTls tls) {
    this.host = address.getHostString();
    this.hasTls = tls != null;
    this.dataDirectory = dataDirectory;
    this.token = token;
    this.listener = AdminPort.bind(address, tls);
  }

  /** Runs the pipeline files of a folder, except the ignored ones, and follows their changes. */
  public void supervise(Path directory, Predicate<Path> isIgnored, Defaults defaults) {
    supervisor = new PipelineSupervisor(dataDirectory, /* isServing= */ true);
    folder = new PipelineFolder(directory, isIgnored, defaults, supervisor);
    folder.start();
    serve(supervisor);
  }

  /** Serves one run that the caller has started. The process ends when that run does. */
  public void show(Path file, StepPipeline pipeline, RunningPipeline running) {
    supervisor = new PipelineSupervisor(dataDirectory, /* isServing= */ false);
    supervisor.adopt(new PipelineVersion(file, "", pipeline), running);
    serve(supervisor);
  }

  /** Scheme, host and port, for a client on this machine. */
  public String url() {
    String name = listener.address().getAddress().isAnyLocalAddress() ? "localhost" : host;
    String bracketed = name.contains(":") ? "[" + name + "]" : name;
    return (hasTls ? "https://" : "http://") + bracketed + ":" + listener.address().getPort();
  }

  /** A link to the console with the token in its fragment, which browsers do not send. */
  public String signInUrl() {
    return url() + "/#token=" + URLEncoder.encode(token.reveal(), UTF_8);
  }

  /** Whether the token and error records could cross a network unencrypted. */
  public boolean isExposed() {
    return !hasTls && !listener.address().getAddress().isLoopbackAddress();
  }

  /** Drains the pipelines, and keeps serving requests until they have ended. */
  @Override
  public void close() {
    if (folder != null) {
      folder.close();
    }
    if (supervisor != null) {
      supervisor.close();
    }
    listener.close();
  }

  private void serve(PipelineSupervisor served) {
    RestApi api = new RestApi(served, token, dataDirectory);
    Probes probes = new Probes(served::readiness, () -> SupervisorMetrics.scrape(served));
    StaticFiles files = new StaticFiles();
    listener.serve(
        exchange -> {
          HEADERS.forEach(exchange::setReplyHeader);
          String path = exchange.path();
          BlockingHttpServer.Handler handler =
              path.startsWith("/api/") ? api : Probes.PATHS.contains(path) ? probes : files;
          handler.handle(exchange);
        });
  }
}
