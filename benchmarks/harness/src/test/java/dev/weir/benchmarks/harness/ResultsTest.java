package dev.weir.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class ResultsTest {
  @Test
  void givesMediansAndRatiosAgainstWeir() {
    Results results = new Results();
    for (double sample : new double[] {50, 90, 70, 1000}) {
      results.add(Workload.FLAT, Contender.LOOP, sample);
    }
    for (double sample : new double[] {900, 10, 40}) {
      results.add(Workload.FLAT, Contender.WEIR, sample);
    }

    assertThat(results.table().replaceAll(" +", " ").lines().skip(2))
        .containsExactly(
            "| flat | weir | 40 | 10 to 900 | 1.00 |", "| flat | loop | 80 | 50 to 1000 | 2.00 |");
  }
}
