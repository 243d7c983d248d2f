package dev.weir.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.Health;
import dev.weir.toolkit.net.BlockingHttpServer;
import dev.weir.toolkit.net.HttpServerExchange;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Set;
import java.util.function.Supplier;

/** Answers {@code /metrics}, {@code /healthz} and {@code /readyz}. None of them needs a token. */
public final class Probes implements BlockingHttpServer.Handler {
  public static final Set<String> PATHS = Set.of("/healthz", "/readyz", "/metrics");

  private final Supplier<Readiness> readiness;
  private final Supplier<MetricSnapshots> metrics;

  /** Whether data can flow, and why. The text is served without a token. */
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
  public void handle(HttpServerExchange exchange) throws IOException {
    switch (exchange.path()) {
      case "/healthz" -> reply(exchange, 200, "ok");
      case "/readyz" -> {
        Readiness now = readiness.get();
        reply(exchange, now.isReady ? 200 : 503, now.text);
      }
      case "/metrics" -> {
        PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        writer.write(text, metrics.get());
        exchange.reply(200, writer.getContentType(), text.toByteArray());
      }
      default -> reply(exchange, 404, "not found");
    }
  }

  private static void reply(HttpServerExchange exchange, int status, String text)
      throws IOException {
    exchange.reply(status, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8));
  }
}
