package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each value is read twice: from the snapshot, and from a change. */
@Tag("exact-values")
final class ValuesIT extends OnSharedServer {
  private record Case(String type, String literal, Object expected) {}

  private static final List<Case> EXACT =
      List.of(
          new Case("bool", "true", true),
          new Case("int2", "-32768", -32_768L),
          new Case("int8", "-9223372036854775808", Long.MIN_VALUE),
          new Case("float4", "0.1", 0.1f),
          new Case("float8", "0.30000000000000004", 0.1 + 0.2),
          new Case("float8", "-Infinity", Double.NEGATIVE_INFINITY),
          new Case("numeric(18, 4)", "-0.005", new BigDecimal("-0.0050")),
          new Case("numeric(3, -2)", "12300", new BigDecimal("12300")),
          new Case("numeric", "9999999999999999999.10", new BigDecimal("9999999999999999999.10")),
          new Case("text", "\\N\t\n\r\b\f\u000b é😀\\", "\\N\t\n\r\b\f\u000b é😀\\"),
          new Case("text", "\\N", "\\N"),
          new Case("text", "", ""),
          new Case("char(3)", "a", "a  "),
          new Case("bytea", "\\x00ff5c", new byte[] {0, -1, 92}),
          new Case("uuid", "00000000-0000-0001-0000-000000000002", new UUID(1, 2)),
          new Case("date", "0044-03-15 BC", LocalDate.of(-43, 3, 15)),
          new Case("date", "12345-01-02", LocalDate.of(12_345, 1, 2)),
          new Case("time", "23:59:59.00005", LocalTime.of(23, 59, 59, 50_000)),
          new Case("timestamp", "2024-03-31 02:30:00", LocalDateTime.of(2024, 3, 31, 2, 30)),
          new Case(
              "timestamptz",
              "1900-01-01 08:00:00.123+08",
              Instant.parse("1900-01-01T00:00:00.123Z")),
          new Case("timestamptz", "0001-12-31 23:00:00Z BC", Instant.parse("0000-12-31T23:00:00Z")),
          new Case("interval", "1 month 90 minutes", "P1MT1H30M"),
          new Case("jsonb", "{\"a\":1.10}", "{\"a\": 1.10}"),
          new Case("inet", "10.0.0.1", "10.0.0.1"),
          new Case("mood", "fine", "fine"),
          new Case("price", "1.5", new BigDecimal("1.50")),
          new Case("int[]", "{}", List.of()),
          new Case("int[][]", "{{1},{2}}", List.of(List.of(1L), List.of(2L))),
          new Case(
              "text[]",
              "{NULL,\"NULL\",\"\",\"a,\\\"}\\\\\",N}",
              Arrays.asList(null, "NULL", "", "a,\"}\\", "N")),
          new Case("price[]", "{2}", List.of(new BigDecimal("2.00"))),
          new Case(
              "timestamp[]", "{2024-01-02 03:04}", List.of(LocalDateTime.of(2024, 1, 2, 3, 4))));

  @Test
  void usualTypesArriveExactly() {
    upstream.sql("CREATE TYPE mood AS ENUM ('fine'); CREATE DOMAIN price AS numeric(9, 2)");

    for (Payload payload : twice(EXACT, upstream.settings("t"))) {
      Row row = Upstream.rowOf(payload);
      for (int i = 0; i < EXACT.size(); i++) {
        assertThat(row.get("c" + i)).as(EXACT.get(i).type).isEqualTo(EXACT.get(i).expected);
      }
      TableColumns stored = (TableColumns) payload.preamble();
      assertThat(TableColumns.fromNotes(stored.schema().decodingNotes()).all())
          .isEqualTo(stored.all());
    }
  }

  @Test
  void jsonIsParsedOnRequest() {
    Case json = new Case("jsonb", "{\"a\": [1, 0.10, null, true], \"b\": \"x\\n\"}", null);
    Row expected = Row.of("a", Arrays.asList(1L, new BigDecimal("0.10"), null, true), "b", "x\n");

    assertThat(twice(List.of(json), upstream.settings("t").parseJson(true)))
        .allSatisfy(payload -> assertThat(Upstream.rowOf(payload).get("c0")).isEqualTo(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "numeric|NaN",
        "timestamptz|infinity",
        "date|-infinity",
        "time|24:00:00",
        "int[]|{{1},{2}}",
        "int[]|[0:0]={1}"
      })
  void valueThatNoTypeHoldsIsARecordErrorUnlessItIsReadAsText(String type, String literal) {
    for (Payload payload : twice(List.of(new Case(type, literal, null)), upstream.settings("t"))) {
      WeirException failure =
          catchThrowableOfType(WeirException.class, () -> Upstream.rowOf(payload));
      assertThat(failure.descriptor()).isEqualTo(Errors.VALUE_INVALID);
      assertThat(failure.field(ErrorField.FIELD)).isEqualTo("c0");
    }

    upstream.sql("UPDATE t SET id = id WHERE id = 1");
    assertThat(upstream.run(upstream.settings("t").textColumns(List.of("t.c0"))))
        .containsExactly("update t {id=1, c0=" + literal + "}");
  }

  private List<Payload> twice(List<Case> cases, PostgresSourceSettings.Builder settings) {
    StringBuilder columns = new StringBuilder("id int PRIMARY KEY");
    StringBuilder values = new StringBuilder();
    for (int i = 0; i < cases.size(); i++) {
      columns.append(", c").append(i).append(' ').append(cases.get(i).type);
      values.append(", '").append(cases.get(i).literal).append('\'');
    }
    upstream.sql("CREATE TABLE t (" + columns + "); INSERT INTO t VALUES (1" + values + ")");
    List<Payload> payloads = new ArrayList<>(upstream.deliver(settings));
    upstream.sql("INSERT INTO t VALUES (2" + values + ")");
    payloads.addAll(upstream.deliver(settings));
    assertThat(payloads).hasSize(2);
    return payloads;
  }
}
