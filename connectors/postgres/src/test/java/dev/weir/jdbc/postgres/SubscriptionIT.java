package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.jdbc.postgres.PostgresSourceSettings.OnChangesLost;
import dev.weir.jdbc.postgres.PostgresSourceSettings.Until;
import dev.weir.testkit.DrivenReader;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class SubscriptionIT extends OnSharedServer {
  @BeforeEach
  void makeTable() {
    upstream.sql("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
  }

  @ParameterizedTest
  @Tag("at-least-once")
  @ValueSource(
      strings = {
        "SELECT pg_drop_replication_slot(current_schema)",
        "SELECT pg_replication_slot_advance(current_schema, pg_current_wal_lsn())",
        "DROP PUBLICATION $",
        "ALTER PUBLICATION $ DROP TABLE t; ALTER PUBLICATION $ ADD TABLE t",
        "DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (2)"
      })
  void lostChangesStopTheSourceUnlessItMayCopyAgain(String mishap) {
    upstream.run("t");
    upstream.awaitIdleSlot();
    upstream.sql("DELETE FROM t WHERE id = 1");
    upstream.sql(mishap.replace("$", upstream.name));

    assertThat(upstream.refusal(upstream.settings("t")).descriptor())
        .isEqualTo(PostgresErrors.CHANGES_LOST);
    assertThat(upstream.run(upstream.settings("t").onChangesLost(OnChangesLost.TRUNCATE)))
        .containsExactly("truncate t {}", "snapshot t {id=2}");
    upstream.sql("INSERT INTO t VALUES (3)");
    assertThat(upstream.run("t")).containsExactly("insert t {id=3}");
  }

  @Test
  void startingOverCopiesAgainAndNeverTruncates() {
    upstream.run("t");
    upstream.sql("DELETE FROM t WHERE id = 1");

    PostgresSource.startOver(upstream.state);
    assertThat(upstream.run("t")).containsExactly("snapshot t {id=2}", "delete t {id=1}");

    upstream.dropSlot();
    PostgresSource.startOver(upstream.state);
    assertThat(upstream.run("t")).containsExactly("snapshot t {id=2}");
  }

  @Test
  void anotherDatabaseIsNoReasonToTruncate() {
    upstream.run("t");
    upstream.dropSlot();
    upstream.sql("CREATE DATABASE " + upstream.name);
    String url = upstream.server.url().replaceFirst("postgres$", upstream.name);
    var mistaken =
        upstream.settings(upstream.name + ".t").url(url).onChangesLost(OnChangesLost.TRUNCATE);
    try (PostgresSession other = PostgresSession.forQueries(mistaken.build())) {
      other.execute(
          "CREATE SCHEMA $; CREATE TABLE $.t (id int PRIMARY KEY)".replace("$", upstream.name));
    }

    assertThat(upstream.refusal(mistaken).getMessage())
        .contains("postgres.changes.lost", "another database");
  }

  @Test
  @Tag("at-least-once")
  void slotWithoutItsCheckpointStillGivesItsDeletes() throws IOException {
    upstream.run("t");
    upstream.sql("DELETE FROM t WHERE id = 1");

    Files.delete(upstream.state.resolve("postgres.checkpoint"));

    assertThat(upstream.run("t")).containsExactly("snapshot t {id=2}", "delete t {id=1}");
  }

  @ParameterizedTest
  @Tag("at-least-once")
  @ValueSource(booleans = {false, true})
  void losingBothSlotAndCheckpointIsNoFirstRun(boolean truncating) throws IOException {
    upstream.run("t");
    upstream.sql("DELETE FROM t WHERE id = 1");
    upstream.dropSlot();
    Files.delete(upstream.state.resolve("postgres.checkpoint"));

    assertThat(upstream.refusal(upstream.settings("t")).descriptor())
        .isEqualTo(PostgresErrors.CHANGES_LOST);

    Files.delete(upstream.state.resolve("postgres.checkpoint"));
    if (truncating) {
      assertThat(upstream.run(upstream.settings("t").onChangesLost(OnChangesLost.TRUNCATE)))
          .containsExactly("truncate t {}", "snapshot t {id=2}");
    } else {
      PostgresSource.startOver(upstream.state);
      assertThat(upstream.run("t")).containsExactly("snapshot t {id=2}");
    }
    assertThat(upstream.run("t")).isEmpty();
  }

  @Test
  void garbledCheckpointIsReported() throws IOException {
    Files.writeString(upstream.state.resolve("postgres.checkpoint"), "version=1\nlsn=x");

    assertThat(upstream.refusal(upstream.settings("t")).descriptor())
        .isEqualTo(Errors.STATE_CORRUPTED);
  }

  @Test
  void tableThatReturnsToTheSettingsHasLostChanges() {
    upstream.sql("CREATE TABLE other (id int PRIMARY KEY)");
    upstream.run("t", "other");
    upstream.run("other");

    assertThat(upstream.refusal(upstream.settings("t", "other")).getMessage())
        .contains("postgres.changes.lost", "resource: t;");
  }

  @Test
  void tableReplacedWhileItIsReadIsNoticed() {
    var settings =
        upstream.settings("t").until(Until.STOPPED).requestTimeout(Duration.ofSeconds(4));
    try (DrivenReader reader = upstream.open(settings)) {
      reader.nextWithPayloads();
      upstream.sql("ALTER TABLE t RENAME TO old; CREATE TABLE t (id int PRIMARY KEY)");

      assertThatThrownBy(() -> reader.pollUntil(() -> false))
          .hasMessageContaining(Errors.NOT_FOUND.code());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT 1|route.topic.not_found",
        "CREATE TABLE bad (id int)|postgres.replication.unavailable",
        "CREATE TABLE bad (id int PRIMARY KEY DEFERRABLE)|postgres.replication.unavailable",
        "CREATE UNLOGGED TABLE bad (id int PRIMARY KEY)|postgres.replication.unavailable",
        "CREATE VIEW bad AS SELECT 1 AS id|postgres.replication.unavailable"
      })
  void tableThatCannotBeReplicatedIsRefusedBeforeAnythingIsMade(String table, String code) {
    upstream.sql(table);

    assertThat(upstream.refusal(upstream.settings("t", "bad")).getMessage())
        .contains(code, "resource: bad");
    assertThat(upstream.slot("slot_name")).isNull();
  }

  @Test
  void publicationThatFiltersRowsIsRefused() {
    upstream.sql("CREATE PUBLICATION " + upstream.name + " FOR TABLE t WHERE (id > 1)");

    assertThat(upstream.refusal(upstream.settings("t").publication(upstream.name)).descriptor())
        .isEqualTo(PostgresErrors.NOT_REPLICABLE);
  }

  @Test
  @Tag("safe-output")
  void userIsToldEachRightThatIsMissing() {
    String user = upstream.name;
    upstream.sql(
        "CREATE USER $ PASSWORD 'hunter2'; GRANT USAGE ON SCHEMA $ TO $".replace("$", user));
    var settings = upstream.settings("t").user(user).password(Secret.of("hunter3"));
    assertThat(upstream.refusal(settings).render(true))
        .contains("auth.credentials.invalid")
        .doesNotContain("hunter");

    settings.password(Secret.of("hunter2"));
    assertThat(upstream.refusal(settings).getMessage()).contains("needs SELECT");
    upstream.sql("GRANT SELECT ON t TO " + user);
    String remedy = upstream.refusal(settings).field(ErrorField.REMEDY);
    upstream.sql(remedy.substring(remedy.indexOf("CREATE PUBLICATION")));
    assertThat(upstream.refusal(settings).getMessage()).contains("REPLICATION");
    upstream.sql("ALTER ROLE " + user + " REPLICATION");

    assertThat(upstream.run(settings)).hasSize(2);
  }
}
