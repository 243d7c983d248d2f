package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.api.Secret;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.jdbc.client.Queries;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.PostgresServer;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("outage-is-not-bad-data")
final class PostgresFailuresIT {
  private static final List<Row> ONE = List.of(Row.of("id", 1L));

  private final PostgresTable table = PostgresTable.on(PostgresServer.shared());

  @Test
  @Tag("at-least-once")
  void whatIsAcknowledgedSurvivesACrashAndTheSinkCarriesOn() {
    try (PostgresServer server = PostgresServer.start()) {
      server.query("ALTER ROLE postgres SET synchronous_commit = off");
      PostgresTable own = PostgresTable.on(server);
      try (DrivenSink<Row> sink = own.openAfter("CREATE TABLE t (id int PRIMARY KEY)", "id")) {
        Block second = sink.seal(List.of(Row.of("id", 2L)));
        assertThat(sink.deliver(ONE)).isEmpty();
        server.kill();
        for (int attempt = 0; attempt < 2; attempt++) {
          assertThatThrownBy(() -> sink.write(second))
              .hasMessageStartingWith("transport.connection.failed");
        }
        server.restart();
        assertThat(sink.write(second)).isEqualTo(WriteResult.WRITTEN);
      }
      assertThat(own.select("id")).containsExactly("1", "2");
    }
  }

  /**
   * A deferred trigger holds the commit until the sink has given up on its reply. The constraint is
   * one by which the sink cannot look a row up.
   */
  @ParameterizedTest(name = "{0}, stored: {1}")
  @CsvSource({"NOT DEFERRABLE, true", "INITIALLY DEFERRED, true", "NOT DEFERRABLE, false"})
  void rowsAreNotBlamedForTheirOwnCopiesAfterALostCommitReply(String checking, boolean stored) {
    table.execute(
        """
        CREATE TABLE t (id int, EXCLUDE (id WITH =) %2$s); CREATE TABLE gate (passes bool);
        CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN
          WHILE NOT EXISTS (SELECT FROM %1$s.gate) LOOP PERFORM pg_sleep(0.02); END LOOP;
          IF NOT (SELECT passes FROM %1$s.gate) THEN RAISE admin_shutdown; END IF;
          RETURN new; END';
        CREATE CONSTRAINT TRIGGER f AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION f()
        """
            .formatted(table.schema(), checking));
    try (DrivenSink<Row> sink =
        table.open(table.settings().requestTimeout(Duration.ofSeconds(2)), Row.class)) {
      Block block = sink.seal(ONE);
      assertThatThrownBy(() -> sink.write(block, "first"))
          .hasMessageStartingWith("transport.response.timeout");
      table.execute("INSERT INTO gate VALUES (" + stored + ")");
      // The lock is granted once the abandoned transaction has ended.
      table.execute("BEGIN; LOCK t; UPDATE gate SET passes = true; COMMIT");
      if (!stored) {
        table.execute("INSERT INTO t VALUES (1)");
      }

      assertThat(sink.write(block, "first").equals(WriteResult.WRITTEN)).isEqualTo(stored);
      assertThat(((WriteResult.RowsRejected) sink.write(block, "second")).rows())
          .containsOnlyKeys(0);
    }
    assertThat(table.select("id")).containsExactly("1");
  }

  @Test
  void aFrozenServerTimesOut() {
    try (PostgresServer server = PostgresServer.start()) {
      PostgresTable own = PostgresTable.on(server);
      own.execute("CREATE TABLE t (id int)");
      Duration limit = Duration.ofSeconds(3);
      try (DrivenSink<Row> sink =
          own.open(own.settings().connectTimeout(limit).requestTimeout(limit), Row.class)) {
        Block block = sink.seal(ONE);
        server.freeze();
        assertThatThrownBy(() -> sink.write(block))
            .hasMessageStartingWith("transport.response.timeout");
        assertThatThrownBy(() -> sink.write(block))
            .hasMessageStartingWith("transport.connection.timeout");
        server.thaw();
        assertThat(sink.write(block)).isEqualTo(WriteResult.WRITTEN);
      }
      assertThat(own.select("id")).containsExactly("1");
    }
  }

  @Test
  void aServerThatStopsReadingInTheMiddleOfACopyTimesOut() {
    table.execute(
        """
        CREATE TABLE t (v text);
        CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); RETURN new; END';
        CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()
        """);
    List<Row> rows = Collections.nCopies(1_000, Row.of("v", "x".repeat(100_000)));
    try (DrivenSink<Row> sink =
        table.open(table.settings().requestTimeout(Duration.ofSeconds(2)), Row.class)) {
      assertThatThrownBy(() -> sink.deliver(rows))
          .hasMessageStartingWith("transport.response.timeout")
          .hasRootCauseMessage("Write timed out");
    }
  }

  @Test
  void aLockedTableIsRetryable() throws SQLException {
    table.execute("CREATE TABLE t (id int)");
    try (DrivenSink<Row> sink =
            table.open(table.settings().requestTimeout(Duration.ofSeconds(3)), Row.class);
        Connection other = table.server().connect()) {
      Block block = sink.seal(ONE);
      other.setAutoCommit(false);
      Queries.execute(other, "LOCK TABLE " + table.name());
      assertThatThrownBy(() -> sink.write(block)).hasMessageStartingWith("storage.database.locked");

      other.rollback();
      assertThat(sink.write(block)).isEqualTo(WriteResult.WRITTEN);
    }
  }

  @Test
  void losingTheRaceToMakeTheTableIsRetryable() throws SQLException {
    try (DrivenSink<Row> sink = table.open(table.settings().createTable(true), Row.class);
        Connection other = table.server().connect()) {
      Block block = sink.seal(List.of(Row.of("id", "1")));
      other.setAutoCommit(false);
      Queries.execute(other, "CREATE TABLE " + table.name() + " (id text)");
      CompletableFuture<WriteResult> write = CompletableFuture.supplyAsync(() -> sink.write(block));
      await()
          .until(
              () -> !table.server().query("SELECT pid FROM pg_locks WHERE NOT granted").isEmpty());
      other.commit();

      assertThatThrownBy(write::join).cause().hasMessageStartingWith("storage.database.locked");
      assertThat(sink.write(block)).isEqualTo(WriteResult.WRITTEN);
    }
  }

  /** A trigger stands in for faults that are hard to bring about. */
  @ParameterizedTest
  @CsvSource({
    "disk_full, storage.capacity.exhausted",
    "deadlock_detected, storage.database.locked",
    "out_of_memory, transport.admission.queue_saturated",
    "admin_shutdown, transport.connection.failed",
    "program_limit_exceeded, storage.write.failed",
    "data_corrupted, storage.write.failed",
    "undefined_function, transport.response.unrecognised"
  })
  void aFaultOfTheServerIsNotBadDataAndItsWordsAreNotShown(String condition, String code) {
    try (DrivenSink<Row> sink =
        table.openAfter(
            """
            CREATE TABLE t (id int);
            CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE %s USING MESSAGE = ''hunter2''; END';
            CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()
            """
                .formatted(condition))) {
      assertThatThrownBy(() -> sink.deliver(ONE))
          .isInstanceOfSatisfying(
              WeirException.class,
              failure -> assertThat(failure.render(true)).contains(code).doesNotContain("hunter2"));
    }
  }

  @Test
  void aReadOnlyServerIsNotTheLeader() {
    table.execute("CREATE TABLE t (id int)");
    String url = table.server().url() + "?options=-c%20default_transaction_read_only=on";
    try (DrivenSink<Row> sink = table.open(table.settings().url(url), Row.class)) {
      assertThatThrownBy(() -> sink.deliver(ONE))
          .hasMessageStartingWith("controller.leadership.not_leader");
    }
  }

  @ParameterizedTest
  @Tag("exact-values")
  @ValueSource(
      strings = {
        "DROP n",
        "ALTER n TYPE numeric(9, 1)",
        "ALTER n TYPE int",
        "ALTER at TYPE timestamptz(0)",
        "ADD c int NOT NULL"
      })
  void aChangedTableIsReportedAndNothingIsWritten(String change) {
    try (DrivenSink<Row> sink =
        table.openAfter("CREATE TABLE t (n numeric(9, 2), at timestamptz)")) {
      Block block =
          sink.seal(List.of(Row.of("n", new BigDecimal("1.25"), "at", Instant.ofEpochMilli(1))));
      table.execute("ALTER TABLE t " + change);

      assertThat(sink.write(block)).isInstanceOf(WriteResult.TableChanged.class);
    }
    assertThat(table.select("*")).isEmpty();
  }

  @Test
  void aUserNeedsOnlyInsertAndRowSecurityApplies() {
    String user = "user_" + table.schema();
    table.execute(
        """
        CREATE TABLE t (id int); CREATE ROLE %1$s LOGIN PASSWORD 'p'; GRANT USAGE ON SCHEMA %2$s TO %1$s;
        ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t WITH CHECK (id = 1)
        """
            .formatted(user, table.schema()));
    JdbcSettings.Builder settings = table.settings().user(user).password(Secret.of("p"));
    assertRefused(settings, "auth.permission.denied");

    table.execute("GRANT INSERT ON t TO " + user);
    try (DrivenSink<Row> sink = table.open(settings, Row.class)) {
      assertThat(sink.deliver(ONE)).isEmpty();
      assertThatThrownBy(() -> sink.deliver(List.of(Row.of("id", 2L))))
          .hasMessageStartingWith("auth.permission.denied");
    }
    assertThat(table.select("id")).containsExactly("1");
  }

  @Test
  @Tag("safe-output")
  void wrongSettingsGetTheirCodesAndShowNoSecret() {
    String url = table.server().url();
    assertRefused(table.settings(), "route.topic.not_found");
    assertRefused(table.settings().url(url + "_typo"), "route.topic.not_found");
    assertRefused(table.settings().password(Secret.of("hunter2")), "auth.credentials.invalid");
    assertRefused(table.settings().url(url + "?password=hunter2"), "auth.credentials.invalid");
    assertRefused(
        JdbcSettings.builder().url(url).table("t").user("postgres"), "auth.credentials.invalid");
    assertRefused(
        table.settings().url(url + "?connectTimeout=hunter2"), "core.configuration.invalid");
    assertRefused(table.settings().url(url + "?password=hunter2%"), "core.configuration.invalid");
    assertRefused(
        table.settings().url(url.replace("//", "//me:hunter2@")), "core.configuration.invalid");
    assertRefused(table.settings().table("x".repeat(64)), "core.configuration.invalid");
  }

  private void assertRefused(JdbcSettings.Builder settings, String code) {
    assertThatThrownBy(() -> table.open(settings, Row.class))
        .isInstanceOfSatisfying(
            WeirException.class,
            failure -> assertThat(failure.render(true)).contains(code).doesNotContain("hunter2"))
        .hasNoCause();
  }
}
