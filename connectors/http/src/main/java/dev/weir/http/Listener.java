package dev.weir.http;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ServerTls;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.toolkit.net.ListenAddress;
import dev.weir.toolkit.request.RequestLimits;
import dev.weir.toolkit.request.RequestQueue;
import dev.weir.toolkit.source.NothingToRead;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.ConnectionLimit;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;

/** The server of one run. It stays up through outages, so that callers are told of them. */
final class Listener implements SourceConnection {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  /** Longer than the minute for which load balancers usually keep a connection. */
  private static final Duration KEEP_ALIVE = Duration.ofSeconds(75);

  private static final int ACCEPT_QUEUE = 1_024;
  private static final int INPUT_BUFFER_BYTES = 64 << 10;
  private static final long LAST_REPLIES_MILLIS = 1_000;

  private final RequestQueue queue;
  private final Server server;
  private final GracefulHandler graceful;

  private Listener(RequestQueue queue, Server server, GracefulHandler graceful) {
    this.queue = queue;
    this.server = server;
    this.graceful = graceful;
  }

  /** A run that only looks checks the settings, but takes no port and no caller's records. */
  static SourceConnection open(HttpSourceSettings settings, SourceContext context) {
    Bodies bodies = new Bodies(settings, context.formatName(), context.framing());
    Gate gate = new Gate(settings, bodies);
    ServerTls tls = settings.tls();
    SslContextFactory.Server secure = tls == null ? null : secure(tls);
    if (context.isPreview()) {
      return (_, _) -> new NothingToRead();
    }
    Server server = newServer(settings, secure, "weir-" + context.pipeline() + "-http");
    RequestQueue queue =
        new RequestQueue("http", RequestLimits.of(settings.maxRequests(), context));
    Intake intake = new Intake(settings, gate, bodies, queue, context);
    Listener listener = new Listener(queue, server, new GracefulHandler(intake));
    server.setErrorHandler(intake::answerMalformed);
    listener.start(settings, context.pipeline());
    return listener;
  }

  @Override
  public SourceReader openReader(int worker, LaneListener listener) {
    return queue.openReader(worker, listener);
  }

  @Override
  public void setOutage(@Nullable WeirException cause) {
    queue.setOutage(cause);
  }

  @Override
  public void stopAdmitting() {
    queue.stopAdmitting();
  }

  @Override
  public void close() {
    queue.close();
    graceful
        .shutdown()
        .copy()
        .completeOnTimeout(null, LAST_REPLIES_MILLIS, TimeUnit.MILLISECONDS)
        .join();
    try {
      server.stop();
    } catch (Exception e) {
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
  }

  private void start(HttpSourceSettings settings, String pipeline) {
    server.setHandler(graceful);
    try {
      server.start();
    } catch (Exception e) {
      close();
      throw ListenAddress.parse(settings.listen(), "listen").cannotListen(e);
    }
    LOG.log(System.Logger.Level.INFO, () -> pipeline + ": listening on " + server.getURI());
  }

  private static Server newServer(
      HttpSourceSettings settings, SslContextFactory.@Nullable Server secure, String name) {
    // No thread ever waits for a caller or a sink, so a few serve any number of requests.
    int cores = Runtime.getRuntime().availableProcessors();
    QueuedThreadPool threads = new QueuedThreadPool(8 + 2 * cores, 2);
    threads.setName(name);
    threads.setDaemon(true);
    Server server = new Server(threads, new ScheduledExecutorScheduler(name, true), null);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // One certificate serves every name, and a proxy may pass on a Host that it does not list.
    http.addCustomizer(new SecureRequestCustomizer(false));
    ServerConnector connector = new ServerConnector(server, secure, connections(http));
    ListenAddress address = ListenAddress.parse(settings.listen(), "listen");
    connector.setHost(address.host());
    connector.setPort(address.port());
    connector.setAcceptQueueSize(ACCEPT_QUEUE);
    connector.setIdleTimeout(settings.timeout().plus(KEEP_ALIVE).toMillis());
    server.addConnector(connector);
    server.addBean(
        connectionLimit(settings.maxRequests() + RequestLimits.SPARE_CONNECTIONS, server));
    return server;
  }

  @SuppressWarnings({"deprecation", "removal"}) // Jetty 12.0 has only this way to set the size.
  private static HttpConnectionFactory connections(HttpConfiguration http) {
    HttpConnectionFactory factory = new HttpConnectionFactory(http);
    factory.setInputBufferSize(INPUT_BUFFER_BYTES);
    return factory;
  }

  /** Early releases of Jetty 12.0 have only the class that counts a TLS connection twice. */
  @SuppressWarnings({"deprecation", "removal"})
  private static Object connectionLimit(int limit, Server server) {
    try {
      return new NetworkConnectionLimit(limit, server);
    } catch (NoClassDefFoundError _) {
      return new ConnectionLimit(limit, server);
    }
  }

  private static SslContextFactory.Server secure(ServerTls tls) {
    SslContextFactory.Server factory = new SslContextFactory.Server();
    factory.setSslContext(tls.sslContext());
    factory.setNeedClientAuth(tls.needsClientCertificate());
    return factory;
  }
}
