package dev.weir.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.weir.testservers.TestCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLParameters;

/** A web server for the faults that a real registry cannot be made to show. */
final class FakeRegistry implements AutoCloseable {
  private final HttpServer server;
  private final AtomicInteger requests = new AtomicInteger();

  FakeRegistry(HttpHandler handler) {
    this(null, handler);
  }

  private FakeRegistry(HttpsConfigurator tls, HttpHandler handler) {
    try {
      server = tls == null ? HttpServer.create() : HttpsServer.create();
      if (server instanceof HttpsServer secure) {
        secure.setHttpsConfigurator(tls);
      }
      server.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          try (exchange) {
            handler.handle(exchange);
          }
        });
    server.start();
  }

  /** Presents this certificate, and requires it of its clients. */
  static FakeRegistry withMutualTls(TestCertificate certificate, HttpHandler handler) {
    HttpsConfigurator tls =
        new HttpsConfigurator(certificate.sslContext()) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
            parameters.setNeedClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        };
    return new FakeRegistry(tls, handler);
  }

  static FakeRegistry answering(int status, String body) {
    return new FakeRegistry(exchange -> reply(exchange, status, body));
  }

  static void reply(HttpExchange exchange, int status, Object body) throws IOException {
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(body.toString().getBytes(UTF_8));
  }

  static ObjectNode schemaReply(String schema) {
    return JsonNodeFactory.instance.objectNode().put("id", 1).put("schema", schema);
  }

  String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  int requests() {
    return requests.get();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
