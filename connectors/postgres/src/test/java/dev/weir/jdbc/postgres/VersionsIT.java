package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.WeirException;
import dev.weir.testservers.PostgresServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The oldest and the newest server that can be had, beside the one that other tests use. */
final class VersionsIT {
  private static final Map<Integer, PostgresServer> SERVERS = new HashMap<>();

  private static final String FULL_TABLE =
      """
      CREATE TABLE t (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (n * 2) STORED, n int);
      ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t (id, n) VALUES (1, 1)
      """;

  @TempDir Path state;

  @AfterAll
  static void stopServers() {
    SERVERS.values().forEach(PostgresServer::close);
  }

  @ParameterizedTest
  @ValueSource(ints = {14, 18})
  void snapshotIsFollowedByChangesAlsoAfterACrashOfTheServer(int version) {
    try (Upstream upstream = on(version)) {
      upstream.sql(FULL_TABLE);
      upstream.sql(
          """
          CREATE TABLE parts (id int PRIMARY KEY, body text) PARTITION BY RANGE (id);
          CREATE TABLE part PARTITION OF parts DEFAULT; ALTER TABLE part ALTER body SET STORAGE EXTERNAL;
          INSERT INTO parts VALUES (1, repeat('x', 9000))
          """);
      String body = "body=" + "x".repeat(9_000);
      assertThat(upstream.run("t", "parts"))
          .containsExactly("snapshot t {id=1, n=1}", "snapshot parts {id=1, " + body + "}");

      upstream.sql("UPDATE t SET n = 2; UPDATE parts SET id = 2; DELETE FROM t");
      assertThat(upstream.run("t", "parts"))
          .containsExactly(
              "update t {id=1, n=2}",
              "delete parts {id=1}",
              "insert parts {id=2, " + body + "}",
              "delete t {id=1}");

      upstream.server.restart();
      upstream.sql("TRUNCATE parts");
      assertThat(upstream.run("t", "parts")).containsExactly("truncate parts {}");
    }
  }

  @Test
  void generatedColumnThatIsAddedLaterLeavesTheApplicationsUpdatesWorking() {
    try (Upstream upstream = on(18)) {
      upstream.sql("CREATE TABLE t (id int PRIMARY KEY); ALTER TABLE t REPLICA IDENTITY FULL");
      upstream.run("t");

      upstream.sql("ALTER TABLE t ADD twice int GENERATED ALWAYS AS (id * 2) STORED");
      upstream.sql("INSERT INTO t VALUES (1); DELETE FROM t");

      assertThat(upstream.run("t")).containsExactly("insert t {id=1}", "delete t {id=1}");
    }
  }

  @Test
  void publicationWithoutGeneratedColumnsIsMendedOnlyIfItIsOurs() {
    try (Upstream upstream = on(18)) {
      upstream.sql(FULL_TABLE + "; CREATE PUBLICATION " + upstream.name + " FOR TABLE t");

      assertThat(upstream.refusal(upstream.settings("t").publication(upstream.name)).render(true))
          .contains("postgres.replication.unavailable", "publish_generated_columns = stored");

      upstream.run("t");
      upstream.sql("UPDATE t SET n = 2");
      assertThat(upstream.run("t")).containsExactly("update t {id=1, n=2}");
    }
  }

  @Test
  void virtualColumnInAFullIdentityIsRefusedBeforeTheTableIsPublished() {
    try (Upstream upstream = on(18)) {
      upstream.sql(FULL_TABLE.replace("STORED", "VIRTUAL"));

      WeirException refusal = upstream.refusal(upstream.settings("t"));
      assertThat(refusal).hasMessageContainingAll("postgres.replication.unavailable", "virtual");
      upstream.sql("UPDATE t SET n = 2");

      upstream.follow(refusal);
      assertThat(upstream.run("t")).containsExactly("snapshot t {id=1, n=2}");
      upstream.sql("UPDATE t SET n = 3");
      assertThat(upstream.run("t")).containsExactly("update t {id=1, n=3}");
    }
  }

  private Upstream on(int version) {
    return new Upstream(SERVERS.computeIfAbsent(version, PostgresServer::start), state);
  }
}
