package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.report.Health;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Supplier;

/** Serves {@code /metrics}, {@code /healthz} and {@code /readyz}. None of them needs a token. */
final class Probes implements AutoCloseable {
  private static final String TEXT = "text/plain; charset=utf-8";

  private final HttpServer server;

  private Probes(HttpServer server) {
    this.server = server;
  }

  static Probes bind(InetSocketAddress address) {
    try {
      return new Probes(HttpServer.create(address, 0));
    } catch (IOException e) {
      throw Errors.CONFIGURATION_INVALID
          .causedBy(e)
          .with(ErrorField.SETTING, "listen")
          .with(ErrorField.SERVER, address.getHostString() + ":" + address.getPort())
          .with(ErrorField.REASON, "the address is in use, or is not this machine's");
    }
  }

  void serve(Supplier<Health> health, MetricRegistry metrics) {
    // A client that stalls must not hold up the liveness probe.
    server.setExecutor(Thread::startVirtualThread);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            answer(exchange, health.get(), metrics);
          }
        });
    server.start();
  }

  InetSocketAddress address() {
    return server.getAddress();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static void answer(HttpExchange exchange, Health health, MetricRegistry metrics)
      throws IOException {
    switch (exchange.getRequestURI().getPath()) {
      case "/healthz" -> reply(exchange, 200, TEXT, "ok\n");
      case "/readyz" -> {
        String cause = health.cause() == null ? "" : " " + health.cause().code();
        reply(exchange, health.isReady() ? 200 : 503, TEXT, health.status() + cause + "\n");
      }
      case "/metrics" -> {
        PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        writer.write(text, metrics.scrape());
        reply(exchange, 200, writer.getContentType(), text.toString(UTF_8));
      }
      default -> reply(exchange, 404, TEXT, "not found\n");
    }
  }

  private static void reply(HttpExchange exchange, int status, String contentType, String body)
      throws IOException {
    byte[] bytes = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : body.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", contentType);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
  }
}
