package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.TestContext;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ChangesIT extends OnSharedServer {
  /** 100 KB that do not compress, so that they are stored apart from their row. */
  private static final String LARGE =
      "(SELECT string_agg(md5(i::text), '') FROM generate_series(1, 3200) i)";

  @Test
  void snapshotIsFollowedByEveryKindOfChangeOfSeveralTables() {
    upstream.sql(
        """
        CREATE TABLE a (id int PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (n * 2) STORED);
        CREATE TABLE "B b" (note text, x text, y int, PRIMARY KEY (y, x) INCLUDE (note));
        INSERT INTO a VALUES (1, 1); INSERT INTO "B b" VALUES (null, 'x', 2)
        """);
    assertThat(upstream.run("a", "B b"))
        .containsExactly("snapshot a {id=1, n=1}", "snapshot B b {note=null, x=x, y=2}");

    upstream.sql("INSERT INTO a VALUES (2, 2); UPDATE a SET n = 5 WHERE id = 1");
    upstream.sql("DELETE FROM \"B b\"; TRUNCATE a, \"B b\"");
    List<Payload> changes = upstream.deliver(upstream.settings("a", "B b"));

    assertThat(changes.stream().map(Upstream::describe))
        .containsExactly(
            "insert a {id=2, n=2}",
            "update a {id=1, n=5}",
            "delete B b {x=x, y=2}",
            "truncate a {}",
            "truncate B b {}");
    assertThat(changes.stream().map(change -> change.change().version())).isSorted();
    assertThat(changes.getFirst().timestamp())
        .isBetween(Instant.now().minusSeconds(600), Instant.now());
    assertThat(upstream.run("a", "B b")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"DEFAULT", "FULL", "USING INDEX t_pkey"})
  void changedKeyRemovesTheOldRow(String identity) {
    upstream.sql("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)");
    upstream.sql("ALTER TABLE t REPLICA IDENTITY " + identity);
    upstream.run("t");

    upstream.sql("UPDATE t SET id = 2; UPDATE t SET n = 3");

    assertThat(upstream.run("t"))
        .containsExactly("delete t {id=1}", "insert t {id=2, n=1}", "update t {id=2, n=3}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DEFAULT", "FULL"})
  @Tag("exact-values")
  void updateKeepsALargeValueThatItLeavesAlone(String identity) {
    String body = tableWithLargeValue();
    upstream.sql("ALTER TABLE t REPLICA IDENTITY " + identity);

    upstream.sql("UPDATE t SET n = 1; UPDATE t SET n = 2");

    assertThat(upstream.deliver(upstream.settings("t")).stream().map(Upstream::rowOf))
        .containsExactly(
            Row.of("id", 1L, "n", 1L, "body", body), Row.of("id", 1L, "n", 2L, "body", body));
  }

  @Test
  void largeValueFollowsItsRowThroughChangesOfKey() {
    String body = tableWithLargeValue();

    upstream.sql("UPDATE t SET n = 1; UPDATE t SET id = 2; UPDATE t SET id = 3");

    assertThat(upstream.run("t"))
        .containsExactly(
            "superseded t {id=1}",
            "delete t {id=1}",
            "superseded t {id=2}",
            "delete t {id=2}",
            "insert t {id=3, n=1, body=" + body + "}");
  }

  @Test
  void largeValueOfARenamedColumnComesInThePresentRow() {
    String body = tableWithLargeValue();

    upstream.sql("UPDATE t SET n = 1; ALTER TABLE t RENAME body TO text");

    assertThat(upstream.run("t")).containsExactly("update t {id=1, n=1, text=" + body + "}");
  }

  @Test
  void addedAndDroppedColumnsShowFromTheirChangeOn() {
    upstream.sql("CREATE TABLE t (id int PRIMARY KEY, n int)");
    upstream.run("t");

    upstream.sql(
        """
        INSERT INTO t VALUES (1, 1); ALTER TABLE t ADD c date;
        INSERT INTO t VALUES (2, 2, '2024-02-29'); ALTER TABLE t DROP n; INSERT INTO t VALUES (3)
        """);

    assertThat(upstream.run("t"))
        .containsExactly(
            "insert t {id=1, n=1}",
            "insert t {id=2, n=2, c=2024-02-29}",
            "insert t {id=3, c=null}");
  }

  @Test
  void partitionsAreReadAsTheirRoot() {
    upstream.sql(
        """
        CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id);
        CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10);
        CREATE TABLE high PARTITION OF t DEFAULT; INSERT INTO t VALUES (1)
        """);
    assertThat(upstream.run("t")).containsExactly("snapshot t {id=1}");

    upstream.sql("UPDATE t SET id = 11");

    assertThat(upstream.run("t")).containsExactly("delete t {id=1}", "insert t {id=11}");
  }

  @Test
  @Tag("at-least-once")
  void rowDeletedBetweenTwoAttemptsAtTheSnapshotIsDeleted() {
    upstream.sql(
        """
        CREATE TABLE done (id int PRIMARY KEY); INSERT INTO done VALUES (7);
        CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)
        """);
    Payload delivered;
    try (DrivenReader reader = upstream.open(upstream.settings("done", "t"))) {
      delivered = Upstream.payloadsOf(reader.readToEnd()).get(1);
      reader.commit(delivered.lane(), delivered.offset() + 1);
    }

    upstream.sql("DELETE FROM t WHERE id = 1");
    List<Payload> second = upstream.deliver(upstream.settings("done", "t"));

    assertThat(second.stream().map(Upstream::describe))
        .containsExactly("snapshot t {id=2}", "delete t {id=1}");
    assertThat(second.getFirst().offset()).isGreaterThan(delivered.offset() + 1);
    assertThat(second.stream().map(payload -> payload.change().version())).isSorted();
  }

  @Test
  void tableAddedLaterIsCopiedAloneAndItsOlderChangesArePassedOver() {
    upstream.sql("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY)");
    upstream.sql("CREATE PUBLICATION " + upstream.name + " FOR TABLE a, b");
    upstream.run(upstream.settings("a").publication(upstream.name));

    upstream.sql("INSERT INTO a VALUES (1); INSERT INTO b VALUES (2)");

    assertThat(upstream.run("a", "b")).containsExactly("snapshot b {id=2}", "insert a {id=1}");
  }

  @Test
  @Tag("at-least-once")
  void transactionUnderWayWhenItsTableIsAddedIsNotMissed() throws Exception {
    upstream.sql("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY)");
    upstream.run("a");
    try (Connection writer = upstream.connect();
        Statement statement = writer.createStatement()) {
      statement.execute("BEGIN; INSERT INTO b VALUES (1)");
      CompletableFuture<List<String>> run =
          CompletableFuture.supplyAsync(() -> upstream.run("a", "b"));
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> !upstream.sql("SELECT pid FROM pg_locks WHERE NOT granted").isEmpty());
      statement.execute("COMMIT");

      assertThat(run.get()).containsExactly("snapshot b {id=1}");
    }
  }

  @Test
  @Tag("at-least-once")
  void slotAdvancesPastOtherTablesButNeverPastWhatIsUncommitted() {
    upstream.sql("CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE other (id int)");
    var settings = upstream.settings("t").until(PostgresSourceSettings.Until.STOPPED);
    try (DrivenReader reader = upstream.open(settings)) {
      String first = writeToOtherTable();
      while (!hasSlotPassed(first)) {
        PolledBatch batch =
            Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .until(
                    () -> {
                      writeToOtherTable();
                      return reader.poll();
                    },
                    Objects::nonNull);
        reader.commit(batch.lane(), batch.nextOffset());
      }

      upstream.sql("INSERT INTO t VALUES (1)");
      String second = writeToOtherTable();
      reader.pollUntil(() -> hasReceived(second));
      assertThat(hasSlotPassed(second)).isFalse();
    }

    assertThat(upstream.run("t")).containsExactly("insert t {id=1}");
  }

  @Test
  void previewReadsTheRowsAndMakesNothing() {
    upstream.sql("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");

    try (DrivenReader reader =
        upstream.open(upstream.settings("t"), new TestContext(upstream.state).asPreview())) {
      assertThat(Upstream.payloadsOf(reader.deliverToEnd()).stream().map(Upstream::describe))
          .containsExactly("snapshot t {id=1}");
    }

    assertThat(upstream.slot("slot_name")).isNull();
    assertThat(upstream.sql("SELECT 1 FROM pg_publication WHERE pubname = current_schema"))
        .isEmpty();
    assertThat(upstream.state).isEmptyDirectory();
  }

  private boolean hasSlotPassed(String lsn) {
    return upstream.slot("confirmed_flush_lsn >= '" + lsn + "'").equals("t");
  }

  private boolean hasReceived(String lsn) {
    return !upstream
        .sql("SELECT 1 FROM pg_stat_replication WHERE write_lsn >= '" + lsn + "'")
        .isEmpty();
  }

  private String writeToOtherTable() {
    upstream.sql("INSERT INTO other VALUES (1)");
    return upstream.sql("SELECT pg_current_wal_flush_lsn()").getFirst();
  }

  private String tableWithLargeValue() {
    upstream.sql("CREATE TABLE t (id int PRIMARY KEY, n int, body text)");
    upstream.sql("INSERT INTO t VALUES (1, 0, " + LARGE + ")");
    upstream.run("t");
    return upstream.sql("SELECT body FROM t").getFirst();
  }
}
