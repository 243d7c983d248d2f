package dev.weir.benchmarks.connectors;

import java.util.Arrays;
import java.util.Locale;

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

  /** Runs each side once, untimed, so that neither pays for loading and compiling shared code. */
  void warmUp(int records) throws Exception {
    rate(weir, records);
    rate(loop, records);
  }

  /** A row of the table under {@link #HEADING}. The sides take turns at going first. */
  String measure(int records, int rounds) throws Exception {
    Contender[] sides = {weir, loop};
    double[][] rates = new double[sides.length][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int turn = 0; turn < sides.length; turn++) {
        int side = (round + turn) % sides.length;
        rates[side][round] = rate(sides[side], records);
      }
    }
    double ours = median(rates[0]);
    double theirs = median(rates[1]);
    return String.format(
        Locale.ROOT,
        "| %s | %,d | %,.0f | %,.0f | %.2f |",
        name,
        records,
        ours,
        theirs,
        ours / theirs);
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

  private static double median(double[] samples) {
    double[] sorted = Arrays.stream(samples).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
