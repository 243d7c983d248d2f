package dev.weir.acceptance;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.examples.flagship.Sensors;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A backlog far larger than the heap builds up while the sink is down. Settings are the defaults.
 */
@Tag("bounded-memory")
@Tag("at-least-once")
final class BacklogIT {
  private static final long BACKLOG_BYTES = Long.getLong("weir.backlog.megabytes", 600) * 1_000_000;
  private static final Duration OUTAGE =
      Duration.ofSeconds(Long.getLong("weir.outage.seconds", 10));
  private static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(2);
  private static final long FLAT_WITHIN_BYTES = 4 << 20;
  private static final int MESSAGES_AT_ONCE = 10_000;

  /**
   * The default memory budget, doubled because G1 rounds large arrays up to whole regions, plus 16
   * MiB for the program.
   */
  private static final long MAX_LIVE_BYTES = PipelineProcess.HEAP_BYTES / 4 * 2 + (16 << 20);

  /** Checksums that change if a row is lost, repeated or altered, and are cheap for the server. */
  private static final String TOTALS =
      """
      count() AS rows,
      sum(intHash64(batch_id * 100 + event_seq)) AS identities,
      sum(intHash64(value_scaled)) AS readings
      """;

  private final long startNanos = System.nanoTime();
  @AutoClose private Scenario scenario;

  @Test
  @Timeout(value = 30, unit = MINUTES)
  void memoryStaysFlatAndTheConsumerInItsGroupUntilAllRowsArrive(@TempDir Path directory)
      throws Exception {
    scenario = new Scenario(directory, Servers.expendableClickHouse());
    try (SensorFeed feed = new SensorFeed(scenario)) {
      keepOnlyTotals();
      feed.send(80);
      try (PipelineProcess process = PipelineProcess.of(scenario).start()) {
        scenario.group.awaitCommitted(feed.sent());
        List<String> member = scenario.group.awaitOwners(1);
        sample(process, "before");

        scenario.clickHouse.kill();
        try {
          fillBacklog(feed, process);
          process.awaitStatus("recovering");
          sitOutOutage(process, member);
          assertThat(scenario.group.committed()).isEqualTo(80);
        } finally {
          scenario.clickHouse.restart();
        }

        catchUp(feed, process, member);
        assertThat(process.probes.get("/readyz").statusCode()).isEqualTo(200);
        process.stopCleanly();
        // Had the consumer lost a partition even for a moment, it would have read some twice.
        assertThat(process.output()).contains("read %,d,".formatted(feed.sent()));
      }
      assertEveryRowOnce(feed.sent());
    }
  }

  /** Storing the rows would take an emulated ClickHouse most of the suite's time. */
  private void keepOnlyTotals() {
    scenario.query("RENAME TABLE $table TO $table_model");
    scenario.query("CREATE TABLE $table AS $table_model ENGINE = Null");
    scenario.query(
        "CREATE MATERIALIZED VIEW $table_totals ENGINE = MergeTree ORDER BY tuple() AS SELECT "
            + TOTALS
            + " FROM $table");
  }

  private void fillBacklog(SensorFeed feed, PipelineProcess process) throws Exception {
    while (topicBytes() < BACKLOG_BYTES) {
      feed.send(MESSAGES_AT_ONCE);
    }
    sample(process, "backlog of %,d bytes".formatted(topicBytes()));
  }

  private void sitOutOutage(PipelineProcess process, List<String> member) {
    List<Long> samples = new ArrayList<>();
    long endNanos = System.nanoTime() + OUTAGE.toNanos();
    Waits.await("the end of the outage")
        .atMost(OUTAGE.plus(Waits.LIMIT))
        .pollInterval(SAMPLE_INTERVAL)
        .until(
            () -> {
              assertThat(process.probes.status()).isEqualTo("recovering");
              assertThat(process.probes.get("/readyz").statusCode()).isEqualTo(503);
              assertThat(process.probes.get("/healthz").statusCode()).isEqualTo(200);
              assertThat(scenario.group.owners()).isEqualTo(member);
              samples.add(sample(process, "sink down"));
              return samples.size() > 2 && System.nanoTime() - endNanos >= 0;
            });
    assertThat(samples)
        .allMatch(bytes -> bytes < samples.getFirst() + FLAT_WITHIN_BYTES, "is flat");
  }

  private void catchUp(SensorFeed feed, PipelineProcess process, List<String> member)
      throws IOException {
    long done = scenario.group.committed();
    while (done < feed.sent()) {
      long before = done;
      // Recovery doubles its delay each time, so the last delay may be as long as the whole outage.
      done =
          Waits.await("progress")
              .atMost(elapsed().plus(Waits.LIMIT))
              .until(scenario.group::committed, committed -> committed > before);
      assertThat(scenario.group.owners()).isEqualTo(member);
      sample(process, "%,d messages committed".formatted(done));
    }
  }

  private void assertEveryRowOnce(long messages) {
    String actual =
        scenario.query("SELECT sum(rows), sum(identities), sum(readings) FROM $table_totals");
    String expected =
        scenario.clickHouse.query(
            "SELECT " + TOTALS + " FROM (\n" + Sensors.TABLE.query() + "\n)",
            Map.of("messages", messages));
    System.out.println("backlog: rows and checksums " + actual);
    assertThat(actual).isEqualTo(expected);
  }

  private long sample(PipelineProcess process, String phase) throws IOException {
    long bytes = process.liveBytes();
    System.out.printf(
        "backlog: %4d s, %5.1f MiB live, %s%n", elapsed().toSeconds(), bytes / 1048576.0, phase);
    assertThat(bytes).isLessThan(MAX_LIVE_BYTES);
    return bytes;
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  private long topicBytes() throws Exception {
    Admin admin = scenario.group.admin();
    int broker = admin.describeCluster().nodes().get().iterator().next().id();
    return admin
        .describeLogDirs(List.of(broker))
        .allDescriptions()
        .get()
        .get(broker)
        .values()
        .stream()
        .flatMap(folder -> folder.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(scenario.name))
        .mapToLong(replica -> replica.getValue().size())
        .sum();
  }
}
