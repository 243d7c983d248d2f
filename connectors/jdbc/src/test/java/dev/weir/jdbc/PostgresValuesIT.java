package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.PostgresServer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("exact-values")
final class PostgresValuesIT {
  private static final String REFUSED = "record.value.invalid";
  private static final String REJECTED = "record.sink.rejected";

  /** {@code expected} is the server's text of what is stored, or an error's code. */
  private record Case(String type, Object value, String expected) {}

  private static final List<Case> CASES =
      List.of(
          new Case("smallint", -32_768L, "-32768"),
          new Case("smallint", 32_768L, REFUSED),
          new Case("integer", "12", "12"),
          new Case("integer", new BigDecimal("1.5"), REFUSED),
          new Case("numeric(18, 2)", new BigDecimal("12.3400"), "12.34"),
          new Case("numeric(18, 2)", new BigDecimal("12.3456"), REFUSED),
          new Case("numeric(3, 2)", 10L, REFUSED),
          new Case("numeric(2, -3)", 12_000L, "12000"),
          new Case("numeric(2, -3)", 12_001L, REFUSED),
          new Case(
              "numeric", new BigDecimal("1234567890.1234567890123"), "1234567890.1234567890123"),
          new Case("price", new BigDecimal("1.234"), REFUSED),
          new Case("price", new BigDecimal("-1"), REJECTED),
          new Case("price[]", List.of(1L), "{1.00}"),
          new Case("real", 0.1f, "0.1"),
          new Case("float8", -0.0, "-0"),
          new Case("float8", Double.NEGATIVE_INFINITY, "-Infinity"),
          new Case("boolean", "TRUE", "t"),
          new Case("text", Instant.ofEpochMilli(1_700_000_000_120L), "2023-11-14T22:13:20.120Z"),
          new Case("text", "half \uD83D", REFUSED),
          new Case("varchar(2)", "😀😀", "😀😀"),
          new Case("varchar(2)", "ab ", REFUSED),
          new Case("varchar(2)[]", List.of("ab "), REFUSED),
          new Case("char(2)", "abc", REFUSED),
          new Case("bytea", new byte[] {0, '\\', -1}, "\\x005cff"),
          new Case(
              "uuid",
              "00112233-4455-6677-8899-aabbccddeeff",
              "00112233-4455-6677-8899-aabbccddeeff"),
          new Case("date", LocalDate.of(1582, 10, 10), "1582-10-10"),
          new Case("date", LocalDate.of(0, 2, 29), "0001-02-29 BC"),
          new Case("date", LocalDate.of(12_345, 1, 2), "12345-01-02"),
          new Case("date", LocalDate.MAX, REJECTED),
          new Case("date", LocalDate.MIN, REJECTED),
          new Case("timestamp", LocalDateTime.of(999_999, 1, 1, 0, 0), REJECTED),
          new Case("jsonb", "\"é\"", "\"é\""),
          new Case("time", LocalTime.of(23, 59, 59, 999_999_000), "23:59:59.999999"),
          new Case("time", LocalTime.MAX, REFUSED),
          new Case("timestamp", LocalDateTime.of(1991, 4, 14, 2, 30), "1991-04-14 02:30:00"),
          new Case("timestamp", LocalDateTime.of(-1, 1, 2, 3, 4), "0002-01-02 03:04:00 BC"),
          new Case("timestamp", Instant.EPOCH, REFUSED),
          new Case(
              "timestamptz", "2023-11-15T06:13:20.000001+08:00", "2023-11-14 22:13:20.000001+00"),
          new Case(
              "timestamptz", Instant.parse("+10000-01-01T00:00:00Z"), "10000-01-01 00:00:00+00"),
          new Case("timestamptz", Instant.MIN, REFUSED),
          new Case("timestamptz", 1_700_000_000L, REFUSED),
          new Case("timestamptz(3)", Instant.ofEpochSecond(0, 1_000), REFUSED),
          new Case("interval", Duration.ofMillis(-3_600_500), "-01:00:00.5"),
          new Case("interval", Duration.ofNanos(1), REFUSED),
          new Case("interval", "00:00:01.0000004", REFUSED),
          new Case("interval(0)", "1.5 hours", "01:30:00"),
          new Case("interval(0)", Duration.ofMillis(1_500), REFUSED),
          new Case("interval(0)", "500 ms", REFUSED),
          new Case("interval(0)", "soon", REJECTED),
          new Case("interval(0)", 5L, REFUSED),
          new Case("interval(0)[]", List.of("1 s", "1.5 s"), REFUSED),
          new Case("interval day", "3 days", "3 days"),
          new Case("interval day", Duration.ofHours(5), REFUSED),
          new Case("interval hour to minute", "01:02:03", REFUSED),
          new Case("money", new BigDecimal("-12.340"), "-$12.34"),
          new Case("money", 1e7, "$10,000,000.00"),
          new Case("money", "$1,234.50", "$1,234.50"),
          new Case("money", new BigDecimal("12.345"), REFUSED),
          new Case("money", "12,34", REFUSED),
          new Case("money[]", List.of("$0.005"), REFUSED),
          new Case("name", "é".repeat(31), "é".repeat(31)),
          new Case("name", "é".repeat(32), REFUSED),
          new Case("\"char\"", "ab", REFUSED),
          new Case("json", "{\"a\":  1}", "{\"a\":  1}"),
          new Case("jsonb", "not json", REJECTED),
          new Case(
              "jsonb",
              Row.of("a", Arrays.asList(new BigDecimal("0.10"), null, "\n")),
              "{\"a\": [0.10, null, \"\\n\"]}"),
          new Case("jsonb", LocalDate.EPOCH, "\"1970-01-01\""),
          new Case(
              "text[]",
              Arrays.asList("NULL", null, "", "a,\"b\\}"),
              "{\"NULL\",NULL,\"\",\"a,\\\"b\\\\}\"}"),
          new Case("int[]", List.of(), "{}"),
          new Case("int[][]", List.of(List.of(1L, 2L), List.of(3L, 4L)), "{{1,2},{3,4}}"),
          new Case("bytea[]", List.of(new byte[] {1}), "{\"\\\\x01\"}"),
          new Case("mood", "glad", "glad"),
          new Case("mood", "cross", REJECTED),
          new Case("mood[]", List.of("glad"), "{glad}"),
          new Case("inet", "192.0.2.1", "192.0.2.1"));

  private final PostgresTable table = PostgresTable.on(PostgresServer.shared());

  /** Each case has a column and a row of its own. Only an upsert copies it alone, so in binary. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aValueIsStoredExactlyOrRefused(boolean upsert) {
    StringBuilder columns = new StringBuilder("id int PRIMARY KEY");
    StringBuilder values = new StringBuilder("concat(''");
    for (int i = 0; i < CASES.size(); i++) {
      columns.append(", c").append(i).append(' ').append(CASES.get(i).type());
      values.append(", c").append(i);
    }
    table.execute(
        "CREATE TYPE mood AS ENUM ('glad'); CREATE DOMAIN price AS numeric(9, 2) CHECK (value > 0);"
            + ("CREATE TABLE t (" + columns + ")"));
    List<String> outcomes = new ArrayList<>();
    try (DrivenSink<Row> sink =
        table.open(table.settings().key(upsert ? List.of("id") : List.of()), Row.class)) {
      for (int i = 0; i < CASES.size(); i++) {
        outcomes.add(failureOf(sink, Row.of("id", i, "c" + i, CASES.get(i).value())));
      }
    }
    for (String row : table.select("id, " + values + ")")) {
      String[] parts = row.split("\\|", 2);
      outcomes.set(Integer.parseInt(parts[0]), parts[1]);
    }

    assertThat(outcomes).containsExactlyElementsOf(CASES.stream().map(Case::expected).toList());
  }

  @Test
  void aRowWhoseValueWouldBeRoundedIsLeftOutOfItsBatch() {
    try (DrivenSink<Row> sink = table.openAfter("CREATE TABLE t (span interval(0))")) {
      List<Row> rows = Stream.of("1 s", "1.5 s", "2 s").map(span -> Row.of("span", span)).toList();

      assertThat(sink.deliver(rows)).hasSize(1);
    }

    assertThat(table.select("span")).containsExactlyInAnyOrder("00:00:01", "00:00:02");
  }

  @Test
  void anyInstantArrivesToTheMicrosecond() {
    List<Long> micros =
        new Random(1)
            .longs(5_000, -100_000_000_000_000_000L, 300_000_000_000_000_000L)
            .boxed()
            .toList();
    List<Row> rows =
        micros.stream()
            .map(
                count ->
                    Row.of(
                        "micros",
                        count,
                        "at",
                        Instant.ofEpochSecond(count / 1_000_000, count % 1_000_000 * 1_000)))
            .toList();
    try (DrivenSink<Row> sink = table.openAfter("CREATE TABLE t (micros bigint, at timestamptz)")) {
      assertThat(sink.deliver(rows)).isEmpty();
    }

    assertThat(table.select("count(*) FILTER (WHERE extract(epoch FROM at) * 1000000 = micros)"))
        .containsExactly("5000");
  }

  @Test
  void anyDecimalArrivesWithItsScale() {
    Random random = new Random(1);
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < 2_000; i++) {
      BigInteger digits = new BigInteger(random.nextInt(140), random);
      BigDecimal number =
          new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(-20, 50));
      rows.add(Row.of("number", number, "written", number.toPlainString()));
    }
    try (DrivenSink<Row> sink = table.openAfter("CREATE TABLE t (number numeric, written text)")) {
      assertThat(sink.deliver(rows)).isEmpty();
    }

    assertThat(table.select("count(*) FILTER (WHERE number::text = written)"))
        .containsExactly("2000");
  }

  @Test
  @Tag("one-bad-row")
  void aValueTooLargeForItsIndexIsTheRowsFault() {
    try (DrivenSink<Row> sink = table.openAfter("CREATE TABLE t (v bytea UNIQUE)")) {
      for (int length : new int[] {4_000, 20_000}) {
        byte[] noise = new byte[length];
        new Random(1).nextBytes(noise);
        assertThat(failureOf(sink, Row.of("v", noise))).isEqualTo(REJECTED);
      }
    }
  }

  private static String failureOf(DrivenSink<Row> sink, Row row) {
    try {
      WeirException failure = sink.deliver(List.of(row)).get(0);
      return failure == null ? "none" : failure.code();
    } catch (WeirException e) {
      return e.code();
    }
  }
}
