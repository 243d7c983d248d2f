package dev.weir.engine.metrics;

import dev.weir.api.Metrics;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.DataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Exemplars;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * The series of one or more pipelines. A series is a plain number until it is scraped: registering
 * Prometheus's own instruments would be a third of the work of starting a run.
 */
public final class MetricRegistry {
  private static final String TOTAL = "_total";

  private final Map<String, Family<AtomicLong>> counters = new HashMap<>();

  /** Each holds the bits of a double. */
  private final Map<String, Family<AtomicLong>> gauges = new HashMap<>();

  private final Map<String, Family<DurationHistogram>> timers = new HashMap<>();

  public synchronized MetricSnapshots scrape() {
    List<MetricSnapshot> all = new ArrayList<>();
    for (Family<AtomicLong> counter : counters.values()) {
      all.add(new CounterSnapshot(counter.metadata(), counter.points(MetricRegistry::totalOf)));
    }
    for (Family<AtomicLong> gauge : gauges.values()) {
      all.add(new GaugeSnapshot(gauge.metadata(), series(gauge.name)));
    }
    for (Family<DurationHistogram> timer : timers.values()) {
      all.add(new HistogramSnapshot(timer.metadata(), timer.points(DurationHistogram::snapshot)));
    }
    return new MetricSnapshots(all);
  }

  private static CounterDataPointSnapshot totalOf(AtomicLong total, Labels labels) {
    return new CounterDataPointSnapshot((double) total.get(), labels, null, 0);
  }

  /** The series of one gauge, which may have none yet. */
  public synchronized List<GaugeDataPointSnapshot> series(String gauge) {
    Family<AtomicLong> family = gauges.get(gauge);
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
    Family<AtomicLong> family = family(gauges, name, help, labels);
    AtomicLong bits = family.series(labels, AtomicLong::new);
    return new Metrics.Gauge() {
      @Override
      public void set(double value) {
        bits.set(Double.doubleToRawLongBits(value));
      }

      @Override
      public void remove() {
        family.byLabels.remove(labels);
      }
    };
  }

  synchronized LongConsumer timer(String name, String help, Map<String, String> labels) {
    return family(timers, name, help, labels).series(labels, DurationHistogram::new);
  }

  /** Refuses a name that another kind of metric has, since that would fail every scrape. */
  private <S> Family<S> family(
      Map<String, Family<S>> ofKind, String name, String help, Map<String, String> labels) {
    Family<S> family = ofKind.get(name);
    if (family == null) {
      if (counters.containsKey(name) || gauges.containsKey(name) || timers.containsKey(name)) {
        throw new IllegalArgumentException("A metric of another kind is named " + name);
      }
      for (String label : labels.keySet()) {
        if (name.isEmpty() || label.isEmpty() || label.startsWith("__")) {
          throw new IllegalArgumentException(
              "Prometheus has no such names: " + name + labels.keySet());
        }
      }
      family = new Family<>(name, help, labels.keySet(), new ConcurrentHashMap<>());
      ofKind.put(name, family);
    }
    return family;
  }

  /** The series of one metric. */
  private record Family<S>(
      String name, String help, Set<String> labelNames, Map<Map<String, String>, S> byLabels) {
    S series(Map<String, String> labels, Supplier<S> fresh) {
      if (!labels.keySet().equals(labelNames) || labels.containsValue(null)) {
        throw new IllegalArgumentException(name + " needs a value for each of " + labelNames);
      }
      return byLabels.computeIfAbsent(labels, _ -> fresh.get());
    }

    MetricMetadata metadata() {
      return new MetricMetadata(name, help);
    }

    <P extends DataPointSnapshot> List<P> points(BiFunction<S, Labels, P> point) {
      return byLabels.entrySet().stream()
          .map(each -> point.apply(each.getValue(), labelsOf(each.getKey())))
          .sorted(Comparator.comparing(DataPointSnapshot::getLabels))
          .toList();
    }

    private static Labels labelsOf(Map<String, String> labels) {
      return Labels.of(List.copyOf(labels.keySet()), List.copyOf(labels.values()));
    }
  }

  /** One series of a histogram that is given nanoseconds and shows seconds. Thread-safe. */
  private static final class DurationHistogram implements LongConsumer {
    private static final double[] UPPER_SECONDS = {
      0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, Double.POSITIVE_INFINITY
    };

    private final long[] counts = new long[UPPER_SECONDS.length];
    private double sumSeconds;

    @Override
    public synchronized void accept(long nanos) {
      double seconds = nanos / 1e9;
      int bucket = 0;
      while (seconds > UPPER_SECONDS[bucket]) {
        bucket++;
      }
      counts[bucket]++;
      sumSeconds += seconds;
    }

    synchronized HistogramDataPointSnapshot snapshot(Labels labels) {
      return new HistogramDataPointSnapshot(
          ClassicHistogramBuckets.of(UPPER_SECONDS, counts),
          sumSeconds,
          labels,
          Exemplars.EMPTY,
          0);
    }
  }
}
