package dev.weir.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.RunningPipeline;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Sink;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.clickhouse.ClickHouseSettings;
import dev.weir.clickhouse.ClickHouseSettings.Shard;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.examples.flagship.SensorPipeline;
import dev.weir.examples.flagship.Sensors;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;
import dev.weir.testservers.ClickHouseServer;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers die or hang under a running flagship. */
@Tag("at-least-once")
@Tag("outage-is-not-bad-data")
final class OutagesIT {
  private static final Duration MAX_POLL_INTERVAL = Duration.ofSeconds(6);
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(2);

  @TempDir private Path directory;

  @Test
  void oneOfTwoReplicasKilledLosesNoRow() {
    ClickHouseServer doomed = Servers.expendableClickHouse();
    ClickHouseServer survivor = ClickHouseServer.shared();
    try (Scenario scenario = new Scenario(directory, doomed);
        SensorFeed feed = new SensorFeed(scenario)) {
      Sensors.TABLE.create(survivor, scenario.name);
      Shard replicas = Shard.of(doomed.url(), survivor.url());
      var sink = ClickHouseSettings.builder().shard(replicas).table(scenario.name).build();
      feed.start();
      try (RunningPipeline running = start(scenario, scenario.source(), new ClickHouseSink(sink))) {
        Waits.await("rows in the first replica")
            .until(() -> !scenario.query("SELECT count() FROM $table").equals("0"));
        doomed.kill();
        try {
          scenario.group.awaitCommitted(feed.sent() + 100);
          feed.finish();
          assertThat(running.status()).isEqualTo(Status.RUNNING);
          assertStopsCleanly(running);
        } finally {
          doomed.restart();
        }
      }

      // These servers do not replicate, so the rows are those of both together.
      String select = URLEncoder.encode("SELECT * FROM " + scenario.name + " FORMAT Native", UTF_8);
      feed.assertNoRowMissing(
          "replica killed",
          "(SELECT * FROM %s UNION ALL SELECT * FROM url('%s/?query=%s', Native))"
              .formatted(scenario.name, survivor.url(), select));
    }
  }

  @Test
  void kafkaKilledUnderLoadIsRecoveredFromWithNoRowMissing() {
    try (Scenario scenario = new Scenario(directory);
        SensorFeed feed = new SensorFeed(scenario)) {
      feed.start();
      var source = scenario.source().brokerTimeout(Duration.ofSeconds(5));
      try (RunningPipeline running = start(scenario, source, scenario.sink())) {
        scenario.group.awaitProgress();
        scenario.kafka.kill();
        try {
          Waits.await("the outage to show").until(running::status, Status.RECOVERING::equals);
          assertThat(running.health().cause().code()).startsWith("transport.");
        } finally {
          scenario.kafka.restart();
        }
        Waits.await("recovery").until(running::status, Status.RUNNING::equals);
        scenario.group.awaitCommitted(feed.sent() + 1);
        feed.finish();
        assertStopsCleanly(running);
      }
      feed.assertNoRowMissing("Kafka killed");
    }
  }

  @Test
  void frozenClickHouseStopsNeitherPollingNorAnExitByTheDrainDeadline() throws Exception {
    ClickHouseServer clickHouse = Servers.expendableClickHouse();
    try (Scenario scenario = new Scenario(directory, clickHouse);
        SensorFeed feed = new SensorFeed(scenario)) {
      PipelineProcess.Builder flagship = PipelineProcess.of(scenario).shortIntervals();
      feed.send(80);
      flagship
          .drainTimeout(DRAIN_TIMEOUT)
          .kafka("max.poll.interval.ms", MAX_POLL_INTERVAL.toMillis());
      try (PipelineProcess process = flagship.start()) {
        scenario.group.awaitCommitted(80);
        List<String> member = scenario.group.awaitOwners(1);
        clickHouse.freeze();
        try {
          feed.send(80);
          process.awaitDataInFlight();
          // A consumer that stopped polling would leave its group within this time.
          Waits.await("a whole poll interval in the group")
              .failFast(() -> assertThat(scenario.group.owners()).isEqualTo(member))
              .until(
                  () -> process.probes.metric("etl_checkpoint_watermark_age_seconds"),
                  age -> age > MAX_POLL_INTERVAL.toSeconds() + 3);

          long startNanos = System.nanoTime();
          assertThat(process.terminate()).as(process.output()).isEqualTo(75);
          // Generous for a busy machine, yet short of the insert's timeout and the default drain.
          assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
              .isBetween(DRAIN_TIMEOUT, DRAIN_TIMEOUT.plusSeconds(18));
          assertThat(process.output()).contains("ERROR core.drain.timeout");
          assertThat(scenario.group.committed()).isEqualTo(80);
        } finally {
          clickHouse.thaw();
        }
      }

      try (RunningPipeline running = start(scenario, scenario.source(), scenario.sink())) {
        feed.finish();
        assertStopsCleanly(running);
      }
      feed.assertNoRowMissing("ClickHouse frozen");
    }
  }

  private RunningPipeline start(Scenario scenario, KafkaSourceSettings.Builder source, Sink sink) {
    return SensorPipeline.of(new KafkaSource(source.build()), scenario.registry.url(), sink)
        .checkpoint(CheckpointSettings.DEFAULT.withInterval(Duration.ofMillis(500)))
        .dataDirectory(directory)
        .start();
  }

  private static void assertStopsCleanly(RunningPipeline running) {
    running.stop();
    ExitReport report = running.await();
    assertThat(report.failure()).isNull();
    assertThat(report.counts().errors()).isZero();
  }
}
