package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Health;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Set;
import java.util.function.Supplier;

/** Answers {@code /metrics}, {@code /healthz} and {@code /readyz}. None of them needs a token. */
public final class Probes implements HttpHandler {
  public static final Set<String> PATHS = Set.of("/healthz", "/readyz", "/metrics");

  private final Supplier<Readiness> readiness;
  private final Supplier<MetricSnapshots> metrics;

  /**
   * @param text says why, to anyone who asks
   */
  public record Readiness(boolean isReady, String text) {
    public static Readiness of(Health health) {
      WeirException cause = health.cause();
      return new Readiness(
          health.isReady(), health.status() + (cause == null ? "" : " " + cause.code()));
    }
  }

  public Probes(Supplier<Readiness> readiness, Supplier<MetricSnapshots> metrics) {
    this.readiness = readiness;
    this.metrics = metrics;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    switch (exchange.getRequestURI().getPath()) {
      case "/healthz" -> reply(exchange, 200, "ok");
      case "/readyz" -> {
        Readiness now = readiness.get();
        reply(exchange, now.isReady ? 200 : 503, now.text);
      }
      case "/metrics" -> {
        PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        writer.write(text, metrics.get());
        HttpListener.reply(exchange, 200, writer.getContentType(), text.toByteArray());
      }
      default -> reply(exchange, 404, "not found");
    }
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    HttpListener.reply(
        exchange, status, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8));
  }
}
