package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class CreateTableTest {
  record Line(String item, int count) {}

  record Order(
      long orderId,
      @Nullable String postcode,
      BigDecimal amount,
      BigInteger serial,
      double weight,
      boolean paid,
      Instant placedAt,
      byte[] seal,
      List<Line> lines) {}

  private Database database;
  private JdbcSettings.Builder settings;

  @BeforeEach
  void createDatabase(@TempDir Path folder) {
    database = new Database(folder);
    settings = database.settings().createTable(true);
  }

  @Test
  @Tag("exact-values")
  void aRecordMakesATableThatHoldsItExactly() throws SQLException {
    Order order =
        new Order(
            7,
            "01234",
            new BigDecimal("12.30"),
            BigInteger.TEN.pow(20),
            Double.NaN,
            true,
            Instant.ofEpochSecond(1_700_000_000, 1),
            new byte[] {0, -1},
            List.of(new Line("é", 2)));
    for (int run = 0; run < 2; run++) {
      try (DrivenSink<Order> sink = database.open(settings.key("order_id"), Order.class)) {
        assertThat(sink.deliver(List.of(order))).isEmpty();
      }
    }

    assertThat(database.query("SELECT sql FROM sqlite_schema").getFirst().valueAt(0))
        .isEqualTo(
            """
            CREATE TABLE "t" ("orderId" INTEGER NOT NULL, "postcode" TEXT, "amount" TEXT NOT NULL, \
            "serial" TEXT NOT NULL, "weight" REAL NOT NULL, "paid" BOOLEAN NOT NULL, \
            "placedAt" TEXT NOT NULL, "seal" BLOB NOT NULL, "lines" TEXT NOT NULL, PRIMARY KEY ("orderId"))\
            """);
    assertThat(database.rows()).hasSize(1);
    assertThat(database.rows().getFirst().values())
        .containsExactly(
            7L,
            "01234",
            "12.30",
            "100000000000000000000",
            "NaN",
            1L,
            "2023-11-14T22:13:20.000000001Z",
            new byte[] {0, -1},
            "[{\"item\":\"é\",\"count\":2}]");
  }

  @Test
  void aRecordDoesNotChangeATableThatExists() throws SQLException {
    database.execute("CREATE TABLE t (item)");

    assertThatThrownBy(() -> database.open(settings, Line.class))
        .hasMessageContainingAll("core.schema.mismatch", "count");
  }

  @Test
  void openStructsAddColumnsThatTakeAnyValue() throws SQLException {
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      assertThat(sink.deliver(List.of(Row.of("a", null), Row.of("a", 1L, "user_id", "007"))))
          .isEmpty();
      assertThat(sink.deliver(List.of(Row.of("userId", new BigDecimal("1.5"), "A", "2"))))
          .isEmpty();
    }
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      assertThat(sink.deliver(List.of(Row.of("a", 3L, "_a", Row.of("deep", true))))).isEmpty();
    }

    assertThat(database.rows())
        .containsExactly(
            Row.of("a", null, "user_id", null, "_a", null),
            Row.of("a", 1L, "user_id", "007", "_a", null),
            Row.of("a", "2", "user_id", 1.5, "_a", null),
            Row.of("a", 3L, "user_id", null, "_a", "{\"deep\":true}"));
  }

  @Test
  @Tag("one-bad-row")
  void rowsThatNoTableCouldTakeAreRejectedAlone() throws SQLException {
    Map<String, Integer> wide =
        IntStream.range(0, 2_000).boxed().collect(Collectors.toMap(i -> "c" + i, i -> i));
    List<Row> rows =
        List.of(
            Row.of(),
            Row.of("v", 0L),
            Row.of("id", 1L, "v", 1L),
            Row.of("v", 2L),
            Row.of("id", null, "v", 2L),
            Row.of("id", 2L, "x", 1L, "X", 2L),
            Row.of("id", 2L, "zero\0", 1L),
            Row.copyOf(wide).with("id", 2L),
            Row.of("id", 1L, "v", 3L));
    try (DrivenSink<Row> sink = database.open(settings.key("id"), Row.class)) {
      assertThat(sink.deliver(rows)).containsOnlyKeys(0, 1, 3, 4, 5, 6, 7);
    }

    assertThat(database.rows()).containsExactly(Row.of("id", 1L, "v", 3L));
  }

  @Test
  void namesAreNeverSql() throws SQLException {
    Row row =
        Row.of("select", 1L, "a\"); DROP TABLE x; --", 2L, "?", 3L, "two words.é", 4L, "", 5L);
    try (DrivenSink<Row> sink =
        database.open(settings.table("my \"t\"; --").key("select"), Row.class)) {
      assertThat(sink.deliver(List.of(Row.of("select", 1L), row))).isEmpty();
    }

    assertThat(database.query("SELECT * FROM \"my \"\"t\"\"; --\"")).containsExactly(row);
  }

  @Test
  void aBatchMayHoldManySetsOfFields() throws SQLException {
    List<Row> rows =
        IntStream.range(0, 600).mapToObj(i -> Row.of("a" + i % 25, 1L, "b" + i / 25, 1L)).toList();
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      assertThat(sink.deliver(rows)).isEmpty();
    }

    assertThat(database.query("SELECT count(*), sum(a3), sum(b23) FROM t").getFirst().values())
        .containsExactly(600L, 24L, 25L);
  }
}
