package dev.weir.clickhouse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.TestCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLParameters;

/**
 * Stands before a real server, for TLS and for the faults that the server cannot be made to show.
 */
final class FaultyProxy implements AutoCloseable {
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);

  private final HttpServer server;
  private final ExecutorService handlers = Executors.newCachedThreadPool();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<URI> inserts = new CopyOnWriteArrayList<>();
  private volatile HttpHandler onInsert = this::forward;
  private volatile UnaryOperator<String> rewriting = UnaryOperator.identity();

  private FaultyProxy(HttpServer server) {
    this.server = server;
    server.createContext("/", this::handle);
    server.setExecutor(handlers);
    server.start();
  }

  static FaultyProxy plain() throws IOException {
    return new FaultyProxy(HttpServer.create(LOOPBACK, 0));
  }

  static FaultyProxy secure(TestCertificate certificate) throws IOException {
    HttpsServer server = HttpsServer.create(LOOPBACK, 0);
    server.setHttpsConfigurator(new HttpsConfigurator(certificate.sslContext()));
    return new FaultyProxy(server);
  }

  /** Like {@link #secure}, and requires the same certificate from its clients. */
  static FaultyProxy mutual(TestCertificate certificate) throws IOException {
    HttpsServer server = HttpsServer.create(LOOPBACK, 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(certificate.sslContext()) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
            parameters.setNeedClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        });
    return new FaultyProxy(server);
  }

  String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  /** The inserts that have come so far. */
  List<URI> inserts() {
    return inserts;
  }

  /** Answers inserts in the server's place. A handler that does nothing reads nothing either. */
  void onInsert(HttpHandler handler) {
    onInsert = handler;
  }

  /** Makes the server seem one that is older than this setting. */
  void hideSetting(String name) {
    rewriting = target -> target.replace(name, "no_such_setting");
  }

  static void answer(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body, 0, body.length);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    handlers.shutdownNow();
    client.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    if (exchange.getRequestURI().getQuery().startsWith("query=INSERT")) {
      inserts.add(exchange.getRequestURI());
      onInsert.handle(exchange);
    } else {
      forward(exchange);
    }
  }

  private void forward(HttpExchange exchange) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(
                    ClickHouseServer.shared().url()
                        + rewriting.apply(exchange.getRequestURI().toString())))
            .POST(HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
    String encoding = exchange.getRequestHeaders().getFirst("Content-Encoding");
    if (encoding != null) {
      request.header("Content-Encoding", encoding);
    }
    HttpResponse<byte[]> response =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
    answer(exchange, response.statusCode(), response.body());
  }
}
