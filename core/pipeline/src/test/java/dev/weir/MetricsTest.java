package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.api.Metrics;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private final MetricRegistry registry = new MetricRegistry();
  private final PipelineMetrics metrics = new PipelineMetrics(registry, "p");

  @Test
  void theSameNameAndLabelsGiveTheSameSeries() throws IOException {
    metrics.counter("seen_total", "Seen", Map.of("kind", "b")).add(2);
    metrics.counter("seen_total", "Seen", Map.of("kind", "b")).add(3);
    metrics.counter("seen_total", "Seen", Map.of("kind", "a"));

    assertThat(scrape())
        .isEqualTo(
            """
            # HELP seen_total Seen
            # TYPE seen_total counter
            seen_total{kind="a",pipeline="p"} 0.0
            seen_total{kind="b",pipeline="p"} 5.0
            """);
  }

  @Test
  void aGaugeShowsItsLastValueUntilItIsRemoved() throws IOException {
    Metrics.Gauge lag = metrics.gauge("lag", "Lag", Map.of());
    lag.set(7);
    lag.set(-1.5);
    assertThat(scrape()).contains("# TYPE lag gauge\nlag{pipeline=\"p\"} -1.5\n");

    lag.remove();
    assertThat(scrape()).isEmpty();
  }

  @Test
  void aTimeOnABoundCountsInThatBucket() throws IOException {
    LongConsumer timer = metrics.timer("wait_seconds", "Wait", Map.of());
    timer.accept(250_000_000);
    timer.accept(400_000_000_000L);

    assertThat(scrape())
        .contains(
            "# TYPE wait_seconds histogram",
            "wait_seconds_bucket{pipeline=\"p\",le=\"0.1\"} 0\n",
            "wait_seconds_bucket{pipeline=\"p\",le=\"0.25\"} 1\n",
            "wait_seconds_bucket{pipeline=\"p\",le=\"300.0\"} 1\n",
            "wait_seconds_bucket{pipeline=\"p\",le=\"+Inf\"} 2\n",
            "wait_seconds_count{pipeline=\"p\"} 2\n",
            "wait_seconds_sum{pipeline=\"p\"} 400.25\n");
  }

  @Test
  void whatWouldSpoilTheScrapeIsRefusedAtOnce() throws IOException {
    Metrics.Counter seen = metrics.counter("seen_total", "Seen", Map.of());

    assertThatIllegalArgumentException().isThrownBy(() -> seen.add(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> metrics.gauge("seen", "", Map.of()));
    assertThatIllegalArgumentException().isThrownBy(() -> metrics.gauge("", "", Map.of()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> metrics.gauge("lag", "", Map.of("__own", "x")));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> metrics.counter("seen_total", "Seen", Map.of("kind", "a")));
    assertThat(scrape()).endsWith("counter\nseen_total{pipeline=\"p\"} 0.0\n");
  }

  private String scrape() throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());
    return text.toString(UTF_8);
  }
}
