package dev.weir.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code -Dweir.seeds=N} runs more or fewer seeds. {@code scripts/simulate} runs any range. */
@Tag("at-least-once")
@Tag("no-silent-drop")
@Tag("outage-is-not-bad-data")
@Tag("one-bad-row")
@Tag("exact-values")
@Tag("bounded-memory")
@Tag("safe-output")
final class SimulationTest {
  private static final int SEEDS = Integer.getInteger("weir.seeds", Campaign.SEEDS_FOR_COVERAGE);

  @Test
  void promisesHoldUnderRandomFaults() {
    Map<Enum<?>, Integer> seen = Campaign.run(0, SEEDS);

    assertThat(seen.get(Event.DELIVERED_EXACTLY_ONCE)).isGreaterThan(SEEDS / 5);
  }

  @Test
  void seedAlwaysGivesTheSameRun() {
    for (long seed = 0; seed < 27; seed++) {
      World first = Campaign.simulate(seed);
      World second = Campaign.simulate(seed);

      assertThat(second.now()).isEqualTo(first.now());
      assertThat(second.seen()).isEqualTo(first.seen());
    }
  }
}
