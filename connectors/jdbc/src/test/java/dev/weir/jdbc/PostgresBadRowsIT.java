package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.PostgresServer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("one-bad-row")
final class PostgresBadRowsIT {
  private static final int ROWS = 1_100;

  private final PostgresTable table = PostgresTable.on(PostgresServer.shared());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "text CHECK (v <> 'bad')                  | 23514",
        "positive                                 | 23514",
        "text REFERENCES known                    | 23503",
        "text REFERENCES known INITIALLY DEFERRED | 23503",
        "mood                                     | 22P02",
        "bit(3)                                   | 22P02"
      })
  void oneWriteFindsEverySecondRowBad(String column, String state) {
    table.execute(
        """
        CREATE TABLE known (v text PRIMARY KEY); INSERT INTO known VALUES ('101');
        CREATE TYPE mood AS ENUM ('101'); CREATE DOMAIN positive AS text CHECK (VALUE <> 'bad')
        """);
    List<Row> rows =
        LongStream.range(0, ROWS)
            .mapToObj(id -> Row.of("id", id, "v", id % 2 == 0 ? "101" : "bad"))
            .toList();
    String create = "DROP TABLE IF EXISTS t; CREATE TABLE t (id int PRIMARY KEY, v " + column + ")";
    for (String[] key : new String[][] {{}, {"id"}}) {
      try (DrivenSink<Row> sink = table.openAfter(create, key)) {
        assertThat(rejectedByOneWrite(sink, rows))
            .containsOnlyKeys(IntStream.range(0, ROWS).filter(id -> id % 2 == 1).boxed().toList())
            .allSatisfy((_, why) -> assertThat(why.field(ErrorField.SERVER_CODE)).isEqualTo(state));
      }
      assertThat(table.select("id"))
          .isEqualTo(IntStream.range(0, ROWS / 2).mapToObj(n -> Integer.toString(2 * n)).toList());
    }
  }

  @Test
  @Tag("exact-values")
  void rowIsStoredTheSameWhetherOrNotItsBatchHasABadOne() {
    Row row =
        Row.of("it's $$ \\ ?", "a\"b\\,{NULL} é\n", "weir_from", "NULL", "place", "", "bits", "101")
            .with("doc", Row.of("a", List.of(1L)))
            .with("tags", List.of("x y", "\\"))
            .with("seal", new byte[] {0, -1})
            .with("at", Instant.ofEpochSecond(-99_999_999_999L, 1_000))
            .with("day", LocalDate.of(12_345, 1, 2))
            .with("time", LocalTime.NOON)
            .with("span", Duration.ofMillis(-1_500))
            .with("ratio", Double.NaN)
            .with("amount", new BigDecimal("1.5"))
            .with("flag", true)
            .with("code", "ab")
            .with("nothing", null);
    try (DrivenSink<Row> sink =
        table.openAfter(
            """
            CREATE TABLE t ("it's $$ \\ ?" text, weir_from text, place text, bits bit(3), doc json,
              tags text[], seal bytea, at timestamptz, day date, time time, span interval, ratio real,
              amount numeric(9, 2), flag boolean, code char(4), nothing int, absent int DEFAULT 7)
            """)) {
      assertThat(sink.deliver(List.of(row))).isEmpty();
      List<Row> rows = List.of(row.with("bits", "1011"), row.with("place", "\0"), row);
      assertThat(rejectedByOneWrite(sink, rows)).containsOnlyKeys(0, 1);
    }
    List<String> stored = table.select("*");
    assertThat(stored).containsExactly(stored.getFirst(), stored.getFirst());
  }

  @Test
  void oneWriteFindsTheRowsThatAreTooLargeForAnIndex() {
    String noise = new BigInteger(20_000, new Random(1)).toString(Character.MAX_RADIX);
    List<Row> rows = Stream.of(noise, "a", noise, "b").map(text -> Row.of("v", text)).toList();
    try (DrivenSink<Row> sink = table.openAfter("CREATE TABLE t (v text UNIQUE)")) {
      assertThat(rejectedByOneWrite(sink, rows)).containsOnlyKeys(0, 2);
    }
  }

  @Test
  void oneWriteFindsTheDeletesThatAreRefused() {
    table.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (0), (1), (2), (3);
        CREATE TABLE child (id int REFERENCES t); INSERT INTO child VALUES (0), (2)
        """);
    assertThat(Contexts.refusedDeletes(table.settings().key("id"), 0, 1, 2, 3))
        .containsOnlyKeys(0, 2);
    assertThat(table.select("id")).containsExactly("0", "2");
  }

  @Test
  void userWhoMayOnlyInsertFindsBadRowsWithOrWithoutTheServersLanguage() {
    String user = "loader_" + table.schema();
    table.execute(
        """
        CREATE TABLE t (id int CHECK (id > 0)); CREATE ROLE %1$s LOGIN PASSWORD 'p';
        GRANT USAGE ON SCHEMA %2$s TO %1$s; GRANT INSERT ON t TO %1$s
        """
            .formatted(user, table.schema()));
    List<Row> rows = LongStream.of(1, 0, 2).mapToObj(id -> Row.of("id", id)).toList();
    try (DrivenSink<Row> sink =
        table.open(table.settings().user(user).password(Secret.of("p")), Row.class)) {
      assertThat(rejectedByOneWrite(sink, rows)).containsOnlyKeys(1);
      table.execute("REVOKE USAGE ON LANGUAGE plpgsql FROM PUBLIC");
      assertThat(sink.deliver(rows)).containsOnlyKeys(1);
    } finally {
      table.execute("GRANT USAGE ON LANGUAGE plpgsql TO PUBLIC");
    }
    assertThat(table.select("id")).containsExactly("1", "2", "1", "2");
  }

  private static Map<Integer, WeirException> rejectedByOneWrite(
      DrivenSink<Row> sink, List<Row> rows) {
    return ((WriteResult.RowsRejected) sink.write(sink.seal(rows))).rows();
  }
}
