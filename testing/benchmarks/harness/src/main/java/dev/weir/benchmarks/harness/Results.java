package dev.weir.benchmarks.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** Every timed run. */
final class Results {
  private final Map<Workload, Map<Variant, List<Sample>>> runs = new EnumMap<>(Workload.class);

  /** One run. Its {@linkplain SteadyCost steady cost} is in nanoseconds per row, or NaN. */
  record Sample(long rows, Duration cpu, Duration clock, double steady) {
    double nanosPerRow() {
      return (double) cpu.toNanos() / rows;
    }

    double seconds() {
      return clock.toNanos() / 1e9;
    }

    double rowsPerSecond() {
      return rows / seconds();
    }

    @Override
    public String toString() {
      return "%d ms of CPU in %d ms for %d rows, %.0f ns each, %s when steady"
          .formatted(cpu.toMillis(), clock.toMillis(), rows, nanosPerRow(), figure("%.0f", steady));
    }
  }

  /**
   * A variant's runs on one workload: nanoseconds of CPU per row, then medians of the other
   * figures.
   */
  record Summary(
      Variant variant,
      double median,
      double least,
      double most,
      double steady,
      double seconds,
      double rowsPerSecond) {}

  void add(Workload workload, Variant variant, Sample sample) {
    runs.computeIfAbsent(workload, _ -> new TreeMap<>(Variant.ORDER))
        .computeIfAbsent(variant, _ -> new ArrayList<>())
        .add(sample);
  }

  Map<Workload, List<Summary>> summaries() {
    Map<Workload, List<Summary>> summaries = new EnumMap<>(Workload.class);
    runs.forEach(
        (workload, variants) ->
            summaries.put(
                workload,
                variants.entrySet().stream()
                    .map(entry -> summarize(entry.getKey(), entry.getValue()))
                    .toList()));
    return summaries;
  }

  /** A Markdown table. Ratios are against the first variant of each workload, usually Weir. */
  String table() {
    StringBuilder table =
        new StringBuilder(
            """
            | Workload | Contender            | Median ns/row |          Range | Ratio | Steady ns/row | Ratio | Seconds |     Rows/s |
            | -------- | -------------------- | ------------: | -------------: | ----: | ------------: | ----: | ------: | ---------: |
            """);
    summaries()
        .forEach(
            (workload, all) ->
                all.forEach(each -> table.append(row(workload, each, all.getFirst()))));
    return table.toString();
  }

  private static String row(Workload workload, Summary summary, Summary reference) {
    return String.format(
        Locale.ROOT,
        "| %-8s | %-20s | %13.0f | %14s | %5.2f | %13s | %5s | %7.1f | %,10.0f |\n",
        workload,
        summary.variant(),
        summary.median(),
        Math.round(summary.least()) + " to " + Math.round(summary.most()),
        summary.median() / reference.median(),
        figure("%.0f", summary.steady()),
        figure("%.2f", summary.steady() / reference.steady()),
        summary.seconds(),
        summary.rowsPerSecond());
  }

  private static String figure(String format, double value) {
    return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, format, value);
  }

  private static Summary summarize(Variant variant, List<Sample> samples) {
    DoubleSummaryStatistics range =
        samples.stream().mapToDouble(Sample::nanosPerRow).summaryStatistics();
    return new Summary(
        variant,
        median(samples, Sample::nanosPerRow),
        range.getMin(),
        range.getMax(),
        median(samples, Sample::steady),
        median(samples, Sample::seconds),
        median(samples, Sample::rowsPerSecond));
  }

  private static double median(List<Sample> samples, ToDoubleFunction<Sample> figure) {
    double[] sorted = samples.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
