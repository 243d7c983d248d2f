package dev.weir.engine.metrics;

import dev.weir.api.Metrics;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The series of one or more pipelines. A series is a plain number until it is scraped: registering
 * Prometheus's own instruments would be a third of the work of starting a run.
 */
public final class MetricRegistry {
  private static final String TOTAL = "_total";

  private final Map<String, MetricFamily<AtomicLong>> counters = new HashMap<>();

  /** Each holds the bits of a double. */
  private final Map<String, MetricFamily<AtomicLong>> gauges = new HashMap<>();

  private final Map<String, MetricFamily<DurationHistogram>> timers = new HashMap<>();

  public synchronized MetricSnapshots scrape() {
    List<MetricSnapshot> all = new ArrayList<>();
    counters.forEach(
        (name, family) ->
            all.add(
                new CounterSnapshot(
                    new MetricMetadata(name, family.help()),
                    family.points(
                        (total, labels) ->
                            new CounterDataPointSnapshot((double) total.get(), labels, null, 0)))));
    gauges.forEach(
        (name, family) ->
            all.add(new GaugeSnapshot(new MetricMetadata(name, family.help()), series(name))));
    timers.forEach(
        (name, family) ->
            all.add(
                new HistogramSnapshot(
                    new MetricMetadata(name, family.help()),
                    family.points(DurationHistogram::snapshot))));
    return new MetricSnapshots(all);
  }

  /** The series of one gauge, which may have none yet. */
  public synchronized List<GaugeDataPointSnapshot> series(String gauge) {
    MetricFamily<AtomicLong> family = gauges.get(gauge);
    return family == null
        ? List.of()
        : family.points(
            (bits, labels) ->
                new GaugeDataPointSnapshot(Double.longBitsToDouble(bits.get()), labels, null));
  }

  synchronized Metrics.Counter counter(String name, String help, Map<String, String> labels) {
    String stem = name.endsWith(TOTAL) ? name.substring(0, name.length() - TOTAL.length()) : name;
    AtomicLong total = family(counters, stem, help, labels).series(labels, AtomicLong::new);
    return amount -> {
      if (amount < 0) {
        throw new IllegalArgumentException("The counter " + name + " cannot go down");
      }
      total.addAndGet(amount);
    };
  }

  synchronized Metrics.Gauge gauge(String name, String help, Map<String, String> labels) {
    MetricFamily<AtomicLong> family = family(gauges, name, help, labels);
    AtomicLong bits = family.series(labels, AtomicLong::new);
    return new Metrics.Gauge() {
      @Override
      public void set(double value) {
        bits.set(Double.doubleToRawLongBits(value));
      }

      @Override
      public void remove() {
        family.remove(labels);
      }
    };
  }

  synchronized DurationHistogram timer(String name, String help, Map<String, String> labels) {
    return family(timers, name, help, labels).series(labels, DurationHistogram::new);
  }

  /** Refuses a name that another kind of metric has, since that would fail every scrape. */
  private <S> MetricFamily<S> family(
      Map<String, MetricFamily<S>> ofKind, String name, String help, Map<String, String> labels) {
    MetricFamily<S> family = ofKind.get(name);
    if (family == null) {
      if (counters.containsKey(name) || gauges.containsKey(name) || timers.containsKey(name)) {
        throw new IllegalArgumentException("A metric of another kind is named " + name);
      }
      family = new MetricFamily<>(name, help, labels.keySet());
      ofKind.put(name, family);
    }
    return family;
  }
}
