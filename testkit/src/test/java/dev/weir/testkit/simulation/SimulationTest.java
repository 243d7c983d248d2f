package dev.weir.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code -Dweir.seeds=N} runs more seeds, and {@code -Dweir.firstSeed=N} starts at another. */
@Tag("at-least-once")
@Tag("no-silent-drop")
@Tag("outage-is-not-bad-data")
@Tag("one-bad-row")
@Tag("exact-values")
@Tag("bounded-memory")
@Tag("safe-output")
final class SimulationTest {
  private static final Logger LOG = Logger.getLogger("dev.weir");
  private static final long FIRST_SEED = Long.getLong("weir.firstSeed", 0);
  private static final int SEEDS = Integer.getInteger("weir.seeds", 1_000);

  @BeforeEach
  void silenceRecovery() {
    LOG.setLevel(Level.OFF);
  }

  @AfterEach
  void restoreLog() {
    LOG.setLevel(null);
  }

  @Test
  void promisesHoldUnderRandomFaults() {
    List<Simulation.Result> results =
        LongStream.range(FIRST_SEED, FIRST_SEED + SEEDS)
            .mapToObj(SimulationTest::simulate)
            .toList();

    if (SEEDS >= 1_000) {
      assertThat(results.stream().flatMap(result -> result.struck().stream()).distinct())
          .containsExactlyInAnyOrder(Faults.Kind.values());
      assertThat(results.stream().filter(Simulation.Result::exactlyOnce))
          .hasSizeGreaterThan(SEEDS / 4);
    }
  }

  @Test
  void everyInputOfAGeneratedPipelineIsAccountedForAsTheCountersSay() {
    int seeds = Math.max(1, SEEDS / 4);

    long finished =
        LongStream.range(FIRST_SEED, FIRST_SEED + seeds)
            .filter(seed -> naming(seed, new AccountedRun(seed)::runAndCheck))
            .count();

    if (SEEDS >= 1_000) {
      assertThat(finished).as("runs that no policy stops").isBetween(seeds / 2L, seeds - 10L);
    }
  }

  @Test
  void seedAlwaysGivesTheSameRun() {
    for (long seed = 0; seed < 20; seed++) {
      assertThat(simulate(seed)).isEqualTo(simulate(seed));
    }
  }

  private static Simulation.Result simulate(long seed) {
    return naming(seed, new Simulation(seed)::run);
  }

  private static <T> T naming(long seed, Supplier<T> run) {
    try {
      return run.get();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
    }
  }
}
