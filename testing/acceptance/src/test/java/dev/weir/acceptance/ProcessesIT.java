package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts, stops and kills processes while messages keep arriving. */
@Tag("at-least-once")
final class ProcessesIT {
  private static final long SEED = Long.getLong("weir.kill.seed", 1);
  private static final int KILLS = Integer.getInteger("weir.kill.count", 4);
  private static final Duration NEVER = Duration.ofHours(1);

  @AutoClose private Scenario scenario;
  private SensorFeed feed;
  private PipelineProcess.Builder flagship;

  @BeforeEach
  void startFeed(@TempDir Path directory) {
    scenario = new Scenario(directory);
    flagship = PipelineProcess.of(scenario).shortIntervals();
    feed = new SensorFeed(scenario);
    feed.start();
  }

  @AfterEach
  void stopFeed() {
    feed.close();
  }

  @Test
  void killsAtRandomMomentsLoseNoRow() throws Exception {
    Random random = new Random(SEED);
    // A static member takes over at once, without waiting for the dead one's session to end.
    flagship.kafka("group.instance.id", "only");
    for (int kill = 0; kill < KILLS; kill++) {
      // Frequent commits would expose one that runs ahead of the sink; rare ones leave rows that
      // are written and not committed.
      flagship.commitInterval(Duration.ofMillis(kill % 2 == 0 ? 20 : 2_000));
      try (PipelineProcess process = flagship.start()) {
        scenario.group.awaitProgress();
        Thread.sleep(random.nextInt(1_500)); // The random moment; nothing depends on its length.
        process.awaitDataInFlight();
        process.kill();
      }
    }

    try (PipelineProcess process = flagship.start()) {
      feed.finish();
      process.stopCleanly();
    }
    feed.assertNoRowMissing(KILLS + " kills, seed " + SEED);
  }

  /** {@link ScaleOutIT} tests the same under the classic protocol. */
  @Test
  void secondConsumerDyingUnderTheConsumerProtocolLosesNoRow() throws Exception {
    flagship.kafka("group.protocol", "consumer");
    try (PipelineProcess first = flagship.start()) {
      scenario.group.awaitProgress();
      try (PipelineProcess second = flagship.start()) {
        scenario.group.awaitOwners(2);
        Waits.await("a commit by the second consumer")
            .until(() -> second.probes.metric("etl_checkpoint_commits_total") > 0);
        second.awaitDataInFlight();
        second.kill();
      }
      scenario.group.awaitOwners(1);
      feed.finish();
      first.stopCleanly();
    }
    feed.assertNoRowMissing("second consumer killed");
  }

  @Test
  void sigtermDrainsSoThatARestartWritesNoDuplicate() throws Exception {
    // The linger and the commit interval never elapse, so only the drain writes and commits.
    try (PipelineProcess process = flagship.linger(NEVER).commitInterval(NEVER).start()) {
      process.awaitDataInFlight();
      process.stopCleanly();
    }
    assertThat(scenario.group.committed()).isPositive();
    assertThat(scenario.group.describe().members()).isEmpty();

    try (PipelineProcess process = flagship.shortIntervals().start()) {
      scenario.group.awaitProgress();
      feed.finish();
      process.stopCleanly();
    }
    feed.assertEveryRowOnce();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void secondConsumerJoiningAndLeavingWritesNoDuplicate(String protocol) throws Exception {
    // The commit interval never elapses, so only the commits at a rebalance keep a new owner from
    // reading rows again.
    flagship.kafka("group.protocol", protocol).commitInterval(NEVER);
    try (PipelineProcess first = flagship.start()) {
      first.awaitDataInFlight();
      try (PipelineProcess second = flagship.start()) {
        scenario.group.awaitOwners(2);
        second.awaitDataInFlight();
        second.stopCleanly();
      }
      scenario.group.awaitOwners(1);
      feed.close();
      Waits.await("every message in the table")
          .until(
              () -> scenario.query("SELECT uniqExact(batch_id) FROM $table"),
              String.valueOf(feed.sent())::equals);
      first.stopCleanly();
    }
    feed.finish();
    feed.assertEveryRowOnce();
  }
}
