package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.WeirException;
import dev.weir.jdbc.postgres.PostgresSourceSettings.Until;
import dev.weir.testkit.DrivenReader;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that have children or partitions, or no key. */
final class ReplicationRequirementsIT extends OnSharedServer {
  private static final String FAMILY =
      """
      CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1);
      CREATE TABLE child (PRIMARY KEY (id)) INHERITS (t); INSERT INTO child VALUES (2);
      CREATE TABLE grandchild (PRIMARY KEY (id)) INHERITS (child); INSERT INTO grandchild VALUES (3)
      """;

  @Test
  @Tag("no-silent-drop")
  void tableIsRefusedUntilAllThatInheritFromItAreRead() {
    upstream.sql(FAMILY);

    assertThat(upstream.refusal(upstream.settings("t")))
        .hasMessageContainingAll("postgres.replication.unavailable", "inherit from it: child");
    assertThat(upstream.refusal(upstream.settings("t", "child")))
        .hasMessageContaining("inherit from it: grandchild");
    assertThat(upstream.slot("slot_name")).isNull();
    assertThat(upstream.run("t", "child", "grandchild"))
        .containsExactly(
            "snapshot t {id=1}", "snapshot child {id=2}", "snapshot grandchild {id=3}");
  }

  @Test
  void childTablesAreLeftOutOnRequest() {
    upstream.sql(FAMILY);
    var settings = upstream.settings("t").ignoreChildTables(true);
    assertThat(upstream.run(settings)).containsExactly("snapshot t {id=1}");

    upstream.sql("DELETE FROM t");

    assertThat(upstream.run(settings)).containsExactly("delete t {id=1}");
  }

  @Test
  @Tag("no-silent-drop")
  void childThatAppearsDuringARunStopsItAndCanBeAdded() {
    upstream.sql("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
    upstream.run("t");
    var settings =
        upstream.settings("t").until(Until.STOPPED).requestTimeout(Duration.ofSeconds(4));
    try (DrivenReader reader = upstream.open(settings)) {
      upstream.sql(
          "CREATE TABLE child (PRIMARY KEY (id)) INHERITS (t); INSERT INTO child VALUES (2)");

      assertThatThrownBy(() -> reader.pollUntil(() -> false))
          .hasMessageContaining("inherit from it: child");
    }

    assertThat(upstream.run("t", "child")).containsExactly("snapshot child {id=2}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FULL", "USING INDEX t_pkey"})
  void newPartitionNeedsOnlyThePrimaryKeyOfItsTable(String identity) {
    upstream.sql("CREATE TABLE t (id int PRIMARY KEY, n int) PARTITION BY RANGE (id)");
    upstream.sql("ALTER TABLE t REPLICA IDENTITY " + identity);
    upstream.run("t");

    upstream.sql(
        """
        CREATE TABLE low PARTITION OF t DEFAULT; INSERT INTO t VALUES (1, 1);
        UPDATE t SET n = 2; UPDATE t SET id = 3; DELETE FROM t
        """);

    assertThat(upstream.run("t"))
        .containsExactly(
            "insert t {id=1, n=1}",
            "update t {id=1, n=2}",
            "delete t {id=1}",
            "insert t {id=3, n=2}",
            "delete t {id=3}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (id int, n int) $; ALTER TABLE t REPLICA IDENTITY FULL; CREATE TABLE p PARTITION OF t (PRIMARY KEY (id)) DEFAULT",
        "CREATE TABLE t (id int, n int) $; CREATE TABLE p PARTITION OF t (PRIMARY KEY (id)) DEFAULT",
        "CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL) $; CREATE TABLE p PARTITION OF t DEFAULT; CREATE UNIQUE INDEX u ON p (n); ALTER TABLE p REPLICA IDENTITY USING INDEX u",
        "CREATE TABLE t (id int PRIMARY KEY, n int) $; CREATE UNLOGGED TABLE p PARTITION OF t DEFAULT"
      })
  void partitionThatLogsTooLittleIsRefusedWithAStatementThatMendsIt(String schema) {
    upstream.sql(schema.replace("$", "PARTITION BY RANGE (id)"));

    WeirException refusal = upstream.refusal(upstream.settings("t"));
    assertThat(refusal).hasMessageContainingAll("postgres.replication.unavailable", "partition");
    upstream.follow(refusal);

    upstream.run("t");
    upstream.sql("INSERT INTO t VALUES (1, 2); DELETE FROM t");
    assertThat(upstream.run("t")).hasSize(2).last().asString().startsWith("delete t {id=1");
  }

  @Test
  void updateAndDeleteOfARowWithNoKeyGiveTheOldRow() {
    upstream.sql("CREATE TABLE t (name text, n int); ALTER TABLE t REPLICA IDENTITY FULL");
    upstream.sql("INSERT INTO t VALUES ('a', null)");
    upstream.run("t");

    upstream.sql("UPDATE t SET n = 2; DELETE FROM t");

    assertThat(upstream.run("t"))
        .containsExactly(
            "delete t {name=a, n=null}", "insert t {name=a, n=2}", "delete t {name=a, n=2}");
  }
}
