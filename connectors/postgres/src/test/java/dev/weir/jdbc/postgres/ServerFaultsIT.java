package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.Errors;
import dev.weir.api.net.ClientTls;
import dev.weir.api.source.Payload;
import dev.weir.jdbc.postgres.PostgresSourceSettings.OnChangesLost;
import dev.weir.jdbc.postgres.PostgresSourceSettings.Until;
import dev.weir.testkit.DrivenReader;
import dev.weir.testservers.PostgresServer;
import dev.weir.testservers.TestCertificate;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a server to itself. */
final class ServerFaultsIT {
  private static PostgresServer server;
  private static TestCertificate certificate;

  private Upstream upstream;

  @BeforeAll
  static void startServer(@TempDir Path keys) {
    certificate = TestCertificate.create(keys);
    server = PostgresServer.start();
    server.restartWithTls(certificate);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void makeTable(@TempDir Path state) {
    upstream = new Upstream(server, state);
    upstream.sql("CREATE TABLE t (id int PRIMARY KEY, body text); INSERT INTO t VALUES (1)");
  }

  @AfterEach
  void dropSchema() {
    upstream.close();
  }

  @Test
  void tlsChecksTheServerAndPresentsTheClient() {
    assertThat(upstream.refusal(upstream.settings("t").tls(ClientTls.DEFAULT)).getMessage())
        .contains("auth.credentials.invalid", "certificate is not trusted");

    ClientTls tls =
        ClientTls.trusting(certificate.pem()).presenting(certificate.pem(), certificate.keyPem());
    try (DrivenReader reader = upstream.open(endless().tls(tls))) {
      reader.nextWithPayloads();
      upstream.sql("DELETE FROM t");

      assertThat(Upstream.describe(reader.nextWithPayloads().payloads().getFirst()))
          .isEqualTo("delete t {id=1}");
      assertThat(
              upstream.sql(
                  "SELECT client_dn FROM pg_stat_ssl JOIN pg_stat_replication USING (pid)"))
          .containsExactly("/CN=localhost");
    }
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void frozenServerIsATimeout() {
    try (DrivenReader reader = upstream.open(endless().requestTimeout(Duration.ofSeconds(3)))) {
      reader.nextWithPayloads();
      server.freeze();
      try {
        assertThatThrownBy(() -> reader.pollUntil(() -> false))
            .hasMessageContaining(Errors.RESPONSE_TIMEOUT.code());
      } finally {
        server.thaw();
      }
    }
  }

  @Test
  @Tag("at-least-once")
  void serverShutsDownThoughAChangeIsUncommittedAndGivesItAgain() {
    upstream.run("t");
    try (DrivenReader reader = upstream.open(endless())) {
      upstream.sql("DELETE FROM t");
      reader.nextWithPayloads();
      server.stop();

      assertThatThrownBy(() -> reader.pollUntil(() -> false))
          .hasMessageContaining(Errors.CONNECTION_FAILED.code());
    } finally {
      server.restart();
    }

    assertThat(upstream.run("t")).containsExactly("delete t {id=1}");
  }

  @Test
  @Tag("exact-values")
  void largeValueIsFetchedOnlyOnceItsTransactionIsVisible() throws Exception {
    upstream.sql("ALTER TABLE t ALTER body SET STORAGE EXTERNAL");
    upstream.run("t");
    try (DrivenReader reader = upstream.open(endless())) {
      configure("synchronous_standby_names", "absent");
      CompletableFuture<?> write =
          CompletableFuture.runAsync(
              () -> upstream.sql("UPDATE t SET body = repeat('x', 9000); UPDATE t SET id = 2"));
      try {
        reader.pollUntil(
            () ->
                !upstream
                    .sql("SELECT 1 FROM pg_stat_activity WHERE query ~ '^SELECT pg_current_snap'")
                    .isEmpty());
      } finally {
        configure("synchronous_standby_names", "");
      }
      write.get();
    }

    assertThat(upstream.run("t")).endsWith("insert t {id=2, body=" + "x".repeat(9_000) + "}");
  }

  @Test
  @Tag("at-least-once")
  void invalidatedSlotIsALoss() {
    upstream.run("t");
    configure("max_slot_wal_keep_size", "0");
    while (!upstream.slot("wal_status").equals("lost")) {
      upstream.sql("UPDATE t SET id = id; SELECT pg_switch_wal(); CHECKPOINT");
    }
    configure("max_slot_wal_keep_size", "-1");

    assertThat(upstream.refusal(upstream.settings("t")).getMessage())
        .contains("postgres.changes.lost", "invalidated");
    PostgresSource.startOver(upstream.state);
    assertThat(upstream.run("t")).containsExactly("snapshot t {id=1, body=null}");
  }

  @ParameterizedTest(name = "promoted: {0}")
  @Tag("at-least-once")
  @ValueSource(booleans = {true, false})
  void restoredServerThatHasWrittenPastTheCheckpointIsALoss(boolean promoted) {
    upstream.run("t");
    server.backUp();
    upstream.sql("INSERT INTO t VALUES (2)");
    assertThat(upstream.run("t")).containsExactly("insert t {id=2, body=null}");

    server.restore(promoted);
    upstream.sql("INSERT INTO t VALUES (3)");
    writePastTheCheckpoint();

    assertThat(upstream.refusal(upstream.settings("t")))
        .hasMessageContainingAll("postgres.changes.lost", "forked");
    assertThat(upstream.run(upstream.settings("t").onChangesLost(OnChangesLost.TRUNCATE)))
        .containsExactly(
            "truncate t {}", "snapshot t {id=1, body=null}", "snapshot t {id=3, body=null}");
  }

  @Test
  @Tag("at-least-once")
  void forkIsALossOnlyIfItHidesAChangeFromTheCheckpoint() {
    upstream.run("t");
    server.backUp();
    upstream.sql("CREATE TABLE other AS SELECT generate_series(1, 10000)");
    upstream.run("t");

    server.restore(/* promoted= */ true);
    upstream.sql("INSERT INTO t VALUES (2)");
    writePastTheCheckpoint();
    assertThat(upstream.refusal(upstream.settings("t"))).hasMessageContaining("forked");

    server.restore(/* promoted= */ true);
    writePastTheCheckpoint();
    upstream.sql("INSERT INTO t VALUES (3)");
    assertThat(upstream.run("t")).containsExactly("insert t {id=3, body=null}");
  }

  @Test
  @Tag("at-least-once")
  void transactionThatIsPartlyDeliveredGoesOnOnlyWhereItExists() {
    upstream.run("t");
    server.backUp();
    upstream.sql("INSERT INTO t VALUES (2), (3)");
    commitOneChange();
    server.restart();
    assertThat(Upstream.describe(commitOneChange())).isEqualTo("insert t {id=3, body=null}");

    upstream.sql("INSERT INTO t VALUES (4), (5)");
    commitOneChange();
    server.restore(/* promoted= */ false);
    writePastTheCheckpoint();
    assertThat(upstream.refusal(upstream.settings("t"))).hasMessageContaining("forked");
  }

  /** A sink that compares versions would otherwise keep the rows of the log that is gone. */
  @Test
  void versionsDoNotFallAfterARestoreToAShorterLog() {
    upstream.run("t");
    server.backUp();
    writePastTheCheckpoint();
    upstream.sql("UPDATE t SET body = 'gone'");
    long before = upstream.deliver(upstream.settings("t")).getFirst().change().version();

    server.restore(/* promoted= */ false);
    PostgresSource.startOver(upstream.state);
    long copied = upstream.deliver(upstream.settings("t")).getFirst().change().version();
    upstream.sql("DELETE FROM t");

    assertThat(copied).isGreaterThan(before);
    assertThat(upstream.deliver(upstream.settings("t")).getFirst().change().version())
        .isGreaterThanOrEqualTo(copied);
  }

  private Payload commitOneChange() {
    try (DrivenReader reader = upstream.open(upstream.settings("t"))) {
      Payload first = Upstream.payloadsOf(reader.readToEnd()).getFirst();
      reader.commit(first.lane(), first.offset() + 1);
      return first;
    }
  }

  private void writePastTheCheckpoint() {
    upstream.sql("CREATE TABLE filler AS SELECT generate_series(1, 30000)");
  }

  private PostgresSourceSettings.Builder endless() {
    return upstream.settings("t").until(Until.STOPPED);
  }

  private void configure(String name, String value) {
    upstream.sql("ALTER SYSTEM SET " + name + " = '" + value + "'");
    upstream.sql("SELECT pg_reload_conf()");
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> upstream.sql("SHOW " + name).getFirst().equals(value));
    // The checkpointer is the one that tells commits to wait, and it reads its settings first.
    upstream.sql("CHECKPOINT");
  }
}
