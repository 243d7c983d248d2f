package dev.weir.benchmarks.connectors;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * Weir and a loop that does the same work with the same guarantees.
 *
 * @param small the records of the small input
 * @param large the records of the large input
 */
record Comparison(String name, int small, int large, Contender weir, Contender loop) {
  static final String HEADING =
      """
      | Case | Records | Weir, records/s | Loop, records/s | Ratio |
      | --- | ---: | ---: | ---: | ---: |\
      """;

  private static final double SETTLED_JIT_SHARE = 0.2;

  /** The rate of each side in one round. */
  private record Round(double weir, double loop) {}

  /**
   * Measures for at least {@code period}, and returns a row of the table under {@link #HEADING}.
   * The ratio is the median of each round's ratio, so that a drift in the machine's speed cancels
   * out. Its interquartile range follows it.
   */
  String measure(int records, int minRounds, Duration maxWarmUp, Duration period) throws Exception {
    warmUp(records, maxWarmUp);
    List<Round> rounds = alternate(records, minRounds, period);
    ToDoubleFunction<Round> ratio = round -> round.weir() / round.loop();
    return String.format(
        Locale.ROOT,
        "| %s | %,d | %,.0f | %,.0f | %.2f (%.2f to %.2f) |",
        name,
        records,
        quantile(rounds, Round::weir, 0.5),
        quantile(rounds, Round::loop, 0.5),
        quantile(rounds, ratio, 0.5),
        quantile(rounds, ratio, 0.25),
        quantile(rounds, ratio, 0.75));
  }

  /**
   * Runs both sides until the JIT is idle, since compilation takes a core from whichever side is
   * running.
   */
  private void warmUp(int records, Duration limit) throws Exception {
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    long firstNanos = System.nanoTime();
    double jitShare;
    do {
      long startNanos = System.nanoTime();
      long compiledMillis = jit.getTotalCompilationTime();
      alternate(records, 1, limit.isZero() ? limit : Duration.ofSeconds(1));
      jitShare =
          (jit.getTotalCompilationTime() - compiledMillis) * 1e6 / (System.nanoTime() - startNanos);
    } while (jitShare > SETTLED_JIT_SHARE && System.nanoTime() - firstNanos < limit.toNanos());
  }

  private List<Round> alternate(int records, int minRounds, Duration period) throws Exception {
    List<Round> rounds = new ArrayList<>();
    long startNanos = System.nanoTime();
    while (rounds.size() < minRounds || System.nanoTime() - startNanos < period.toNanos()) {
      boolean weirGoesFirst = rounds.size() % 2 == 0;
      double first = rate(weirGoesFirst ? weir : loop, records);
      double second = rate(weirGoesFirst ? loop : weir, records);
      rounds.add(weirGoesFirst ? new Round(first, second) : new Round(second, first));
    }
    return rounds;
  }

  private double rate(Contender contender, int records) throws Exception {
    Stopwatch stopwatch = new Stopwatch();
    long delivered = contender.run(records, stopwatch);
    if (delivered != records) {
      String side = contender.equals(weir) ? "Weir" : "the loop";
      throw new IllegalStateException(
          name + ": " + side + " delivered " + delivered + " of " + records);
    }
    return records / stopwatch.seconds();
  }

  private static double quantile(List<Round> rounds, ToDoubleFunction<Round> value, double share) {
    double[] sorted = rounds.stream().mapToDouble(value).sorted().toArray();
    double place = share * (sorted.length - 1);
    return (sorted[(int) Math.floor(place)] + sorted[(int) Math.ceil(place)]) / 2;
  }
}
