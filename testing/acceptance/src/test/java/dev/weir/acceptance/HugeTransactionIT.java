package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A transaction that is larger than the heap, however many rows it is cut into. */
@Tag("bounded-memory")
final class HugeTransactionIT {
  private static final long ROWS = Long.getLong("weir.transaction.rows", 50_000);
  private static final long HEAP_BYTES = Long.getLong("weir.transaction.heap", 64) << 20;

  private final PostgresServer postgres = PostgresServer.shared();

  @AfterEach
  void dropTable() {
    postgres.dropReplication();
    postgres.query("DROP TABLE IF EXISTS events");
  }

  @Test
  @Timeout(600)
  void passesInASmallHeap(@TempDir Path home) throws Exception {

    postgres.query("CREATE TABLE events (id bigint PRIMARY KEY, body text)");
    Path file =
        Files.writeString(
            home.resolve("huge.yaml"),
            """
              source:
                postgres: { url: "%s", user: %s, password: %s, tables: [events] }
              sink:
                file: { path: events.jsonl }
              checkpoint: { interval: 500ms }
              """
                .formatted(postgres.url(), PostgresServer.USER, PostgresServer.PASSWORD));
    try (PipelineProcess weir =
        PipelineProcess.ofFile(file, "-Xmx" + HEAP_BYTES, "-XX:TieredStopAtLevel=1")) {
      weir.awaitStatus("running");
      postgres.query(
          "INSERT INTO events SELECT i, repeat('x', %d) FROM generate_series(1, %d) i"
              .formatted(HEAP_BYTES / ROWS + 1, ROWS));
      String end = postgres.query("SELECT pg_current_wal_flush_lsn()").getFirst();
      String confirmed =
          "SELECT 1 FROM pg_replication_slots WHERE confirmed_flush_lsn >= '" + end + "'";
      Waits.await("the slot to pass the transaction")
          .atMost(Duration.ofMinutes(10))
          .failFast(() -> weir.awaitStatus("running"))
          .until(() -> !postgres.query(confirmed).isEmpty());

      assertThat(weir.terminate()).as(weir.output()).isZero();
    }
    try (Stream<String> lines = Files.lines(home.resolve("events.jsonl"))) {
      assertThat(lines.count()).isEqualTo(ROWS);
    }
  }
}
