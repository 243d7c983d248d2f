package dev.weir.benchmarks.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Every timed run, in nanoseconds of CPU per row. */
final class Results {
  private final Map<Workload, Map<Contender, List<Double>>> runs = new EnumMap<>(Workload.class);

  void add(Workload workload, Contender contender, double nanosPerRow) {
    runs.computeIfAbsent(workload, _ -> new EnumMap<>(Contender.class))
        .computeIfAbsent(contender, _ -> new ArrayList<>())
        .add(nanosPerRow);
  }

  /** A Markdown table. Ratios are against the first contender of each workload, usually Weir. */
  String table() {
    StringBuilder table =
        new StringBuilder(
            """
            | Workload | Contender   | Median ns/row |          Range | Ratio |
            | -------- | ----------- | ------------: | -------------: | ----: |
            """);
    runs.forEach(
        (workload, contenders) -> {
          double reference = median(contenders.values().iterator().next());
          contenders.forEach(
              (contender, samples) -> table.append(row(workload, contender, samples, reference)));
        });
    return table.toString();
  }

  private static String row(
      Workload workload, Contender contender, List<Double> samples, double reference) {
    String range =
        Math.round(Collections.min(samples)) + " to " + Math.round(Collections.max(samples));
    double median = median(samples);
    return String.format(
        Locale.ROOT,
        "| %-8s | %-11s | %13.0f | %14s | %5.2f |\n",
        workload,
        contender,
        median,
        range,
        median / reference);
  }

  private static double median(List<Double> samples) {
    List<Double> sorted = samples.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
