package dev.weir.engine.metrics;

import dev.weir.api.Metrics;
import io.prometheus.metrics.core.datapoints.DistributionDataPoint;
import io.prometheus.metrics.core.datapoints.GaugeDataPoint;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;

/** The series of one or more pipelines. A family is made when its first series is asked for. */
public final class MetricRegistry {
  private static final double[] SECONDS = {
    0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300
  };

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Map<String, Counter> counters = new ConcurrentHashMap<>();
  private final Map<String, Gauge> gauges = new ConcurrentHashMap<>();
  private final Map<String, Histogram> histograms = new ConcurrentHashMap<>();

  public MetricSnapshots scrape() {
    return registry.scrape();
  }

  /** The series of one gauge, which may have none yet. */
  public List<GaugeDataPointSnapshot> series(String gauge) {
    Gauge family = gauges.get(gauge);
    return family == null ? List.of() : family.collect().getDataPoints();
  }

  Metrics.Counter counter(String name, String help, SortedMap<String, String> labels) {
    Counter family =
        counters.computeIfAbsent(
            name,
            _ ->
                Counter.builder()
                    .name(name)
                    .help(help)
                    .labelNames(array(labels.keySet()))
                    .withoutExemplars()
                    .register(registry));
    return family.labelValues(array(labels.values()))::inc;
  }

  Metrics.Gauge gauge(String name, String help, SortedMap<String, String> labels) {
    Gauge family =
        gauges.computeIfAbsent(
            name,
            _ ->
                Gauge.builder()
                    .name(name)
                    .help(help)
                    .labelNames(array(labels.keySet()))
                    .withoutExemplars()
                    .register(registry));
    String[] values = array(labels.values());
    GaugeDataPoint series = family.labelValues(values);
    return new Metrics.Gauge() {
      @Override
      public void set(double value) {
        series.set(value);
      }

      @Override
      public void remove() {
        family.remove(values);
      }
    };
  }

  DistributionDataPoint histogram(String name, String help, SortedMap<String, String> labels) {
    Histogram family =
        histograms.computeIfAbsent(
            name,
            _ ->
                Histogram.builder()
                    .name(name)
                    .help(help)
                    .labelNames(array(labels.keySet()))
                    .classicOnly()
                    .classicUpperBounds(SECONDS)
                    .withoutExemplars()
                    .register(registry));
    return family.labelValues(array(labels.values()));
  }

  private static String[] array(Collection<String> texts) {
    return texts.toArray(String[]::new);
  }
}
