package dev.weir.engine.metrics;

import io.prometheus.metrics.model.snapshots.DataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The series of one metric, by their labels. Thread-safe. */
final class MetricFamily<S> {
  private final String name;
  private final String help;
  private final Set<String> labelNames;
  private final Map<Map<String, String>, S> series = new ConcurrentHashMap<>();

  MetricFamily(String name, String help, Set<String> labelNames) {
    boolean isValid = !name.isEmpty();
    for (String label : labelNames) {
      isValid &= !label.isEmpty() && !label.startsWith("__");
    }
    if (!isValid) {
      throw new IllegalArgumentException("Prometheus has no such names: " + name + labelNames);
    }
    this.name = name;
    this.help = help;
    this.labelNames = labelNames;
  }

  String help() {
    return help;
  }

  /** {@code labels} is kept, and must not change. */
  S series(Map<String, String> labels, Supplier<S> fresh) {
    if (!labels.keySet().equals(labelNames) || labels.containsValue(null)) {
      throw new IllegalArgumentException(name + " needs a value for each of " + labelNames);
    }
    return series.computeIfAbsent(labels, _ -> fresh.get());
  }

  void remove(Map<String, String> labels) {
    series.remove(labels);
  }

  /** In the order of their labels. */
  <P extends DataPointSnapshot> List<P> points(BiFunction<S, Labels, P> point) {
    return series.entrySet().stream()
        .map(each -> point.apply(each.getValue(), labelsOf(each.getKey())))
        .sorted(Comparator.comparing(DataPointSnapshot::getLabels))
        .toList();
  }

  private static Labels labelsOf(Map<String, String> labels) {
    return Labels.of(List.copyOf(labels.keySet()), List.copyOf(labels.values()));
  }
}
