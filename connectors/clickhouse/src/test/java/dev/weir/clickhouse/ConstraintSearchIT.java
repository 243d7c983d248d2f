package dev.weir.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.ClickHouseServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-bad-row")
final class ConstraintSearchIT {
  @Test
  void storedSortingKeysAreFoundUnlessTheServerFillsThemIn() {
    TestTable table =
        TestTable.create(
            ClickHouseServer.shared(),
            "id Int64, name LowCardinality(String) DEFAULT 'a', e Int8 DEFAULT id",
            "ReplacingMergeTree ORDER BY (id, lower(name))");
    table.query("INSERT INTO $t VALUES (1, 'Ann', 5), (2, 'a', 5)");
    List<Row> rows = List.of(Row.of("id", 2L, "name", "Ann"), Row.of("id", 1L, "name", "ANN"));

    try (DrivenSink<Row> sink = table.open(Row.class)) {
      assertThat(sink.mayOverwrite(rows)).containsExactly(1);
      assertThat(sink.mayOverwrite(List.of(Row.of("id", 2L), Row.of("id", 3L))))
          .containsExactly(0, 1);
    }
    assertThat(table.count()).isEqualTo(2);
  }

  @Test
  @Tag("safe-output")
  void oneQueryFindsTheViolatorsOfEveryConstraintInEveryPartition() {
    TestTable table =
        TestTable.create(
            ClickHouseServer.shared(),
            """
            id Int8, `the text` LowCardinality(String), n Nullable(Int8), unchecked Array(String),
            CONSTRAINT `known, or not` CHECK NOT has(['private)', 'x'], `the text`),
            CONSTRAINT assumed ASSUME id = 0, CONSTRAINT positive CHECK n > 0
            """,
            "MergeTree PARTITION BY id % 2 ORDER BY (id, `the text`)");
    List<Row> rows =
        List.of(
            Row.of("id", 0L, "the text", "a", "n", 1L),
            Row.of("id", 1L, "the text", "private)", "n", 1L),
            Row.of("id", 2L, "the text", "b", "n", null),
            Row.of("id", 3L, "the text", "\r\n--", "n", 3L),
            Row.of("id", 4L, "the text", "c", "n", 0L));

    try (DrivenSink<Row> sink = table.open(Row.class)) {
      Map<Integer, WeirException> found = find(sink, rows);

      assertThat(found).containsOnlyKeys(1, 2, 4);
      assertThat(found.get(1).render(true)).contains("known, or not").doesNotContain("private");
      assertThat(found.get(4).getMessage()).contains("constraint positive");
      assertThat(table.count()).isZero();
      assertThat(sink.deliver(rows)).containsOnlyKeys(1, 2, 4);
    }
    assertThat(table.select("id")).containsExactly("0", "3");
    assertThat(table.query("SELECT uniq(_part) FROM $t")).isEqualTo("2");
  }

  @Test
  void defaultsAndComputedColumnsAreWorkedOutAsInTheInsert() {
    TestTable table =
        TestTable.create(
            """
            id UInt8, n UInt8 DEFAULT id + 1, blank UInt8, given UInt8 DEFAULT 2,
            wrapped UInt8 MATERIALIZED n * 64 * given + blank, CONSTRAINT c CHECK wrapped != 0
            """);
    List<Row> rows =
        List.of(
            Row.of("id", 0L),
            Row.of("id", 1L),
            Row.of("id", 3L, "n", 1L),
            Row.of("id", 4L, "n", 0L));

    try (DrivenSink<Row> sink = table.open(Row.class)) {
      assertThat(find(sink, rows)).containsOnlyKeys(1, 3);
      assertThat(sink.deliver(rows)).containsOnlyKeys(1, 3);
    }
    assertThat(table.select("id")).containsExactly("0", "3");
  }

  @Test
  void aBlockThatTheQueryCannotJudgeIsHalved() {
    TestTable table =
        TestTable.create("id Int8, n Nested(a Int8), CONSTRAINT c CHECK id != 1 + length(n.a)");
    List<Row> rows = List.of(Row.of("id", 0L), Row.of("id", 1L));

    try (DrivenSink<Row> sink = table.open(Row.class)) {
      assertThat(sink.write(sink.seal(rows))).isInstanceOf(WriteResult.SomeRowRejected.class);
      assertThat(sink.deliver(rows)).containsOnlyKeys(1);
    }
  }

  private static Map<Integer, WeirException> find(DrivenSink<Row> sink, List<Row> rows) {
    WriteResult result = sink.write(sink.seal(rows));
    assertThat(result).isInstanceOf(WriteResult.RowsAtFault.class);
    return ((WriteResult.RowsAtFault) result).rows();
  }
}
