package dev.weir.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

final class SteadyCostTest {
  private Duration cpu = Duration.ofSeconds(2);
  private final SteadyCost steady = new SteadyCost(3000, () -> cpu);

  @Test
  void leavesOutTheStartAndTheEndOfARun() {
    for (int rows = 100; rows <= 3000; rows += 100) {
      long nanosPerRow = rows <= 1000 ? 900 : rows <= 2700 ? 50 : 1;
      cpu = cpu.plusNanos(100 * nanosPerRow);
      steady.counted(rows);
    }

    assertThat(steady.nanosPerRow()).isEqualTo(50);
  }

  @Test
  void givesNoFigureForARunOfFewInserts() {
    steady.counted(2000);
    steady.counted(3000);

    assertThat(steady.nanosPerRow()).isNaN();
  }
}
