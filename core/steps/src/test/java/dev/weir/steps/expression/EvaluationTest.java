package dev.weir.steps.expression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Weir adds to CEL: rows, nulls, decimals, times, digests, JSON and limits. */
final class EvaluationTest {
  private static final Row ROW =
      Row.of(
          "amount",
          new BigDecimal("19.99"),
          "Order_ID",
          7L,
          "odd name",
          "x",
          "secret",
          "hunter2",
          "nothing",
          null,
          "event",
          Row.of("unit", "kPa", "quality", null),
          "at",
          Instant.parse("2024-03-31T00:30:15.123456Z"),
          "day",
          LocalDate.parse("2024-01-31"),
          "id",
          UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"),
          "json",
          "{\"a\": [1, 2.50]}");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          orderId + record['order_id']; 14
          record['odd name'] + event.Unit; xkPa
          [absent == null, nothing == null, event.absent == null, amount == null]; [true, true, true, false]
          [has(record.nothing), has(record.absent), has(event.quality), has(nothing.a)]; [true, false, true, false]
          event.quality == null || event.quality >= 0.2; true
          [1, nothing > 0 || orderId == 7]; [1, true]
          nothing > 0 && orderId != 7; false
          event.map(name, name); [unit, quality]
          id == '00112233-4455-6677-8899-aabbccddeeff' && uuid(string(id)) == id; true
          [type(amount), type(at) == timestamp, type(nothing)]; [decimal, true, null_type]
          {1: 'a'}[orderId - 6.0]; a
          18446744073709551615u - uint('1'); 18446744073709551614
          amount * 1.1; 21.989
          decimal('0.1') + 0.2 == 0.3; true
          decimal(orderId) / 3; 2.333333333333333333333333333333333
          [round(amount / 2, 2, 'half_up'), amount.round(0, 'down'), round(amount, -1, 'up')]; [10.00, 19, 20]
          [int(amount), double(amount), math.floor(amount), math.greatest(amount, 20)]; [19, 19.99, 19, 20]
          fromUnixMillis(1700000000123); 2023-11-14T22:13:20.123Z
          fromUnixMicros(-orderId); 1969-12-31T23:59:59.999993Z
          fromUnixSeconds(amount); 1970-01-01T00:00:19.990Z
          [toUnixSeconds(at), toUnixMillis(at), toUnixMicros(at)]; [1711845015, 1711845015123, 1711845015123456]
          [date(at, 'America/New_York'), time(at, 'UTC'), date(2024, 2, 29)]; [2024-03-30, 00:30:15.123456, 2024-02-29]
          timestamp(datetime(day, time(12, 0, 0)), 'Europe/Paris'); 2024-01-31T11:00:00Z
          [day.plus(1, 'month'), day + duration('24h'), day - date('2024-01-01')]; [2024-02-29, 2024-02-01, PT720H]
          at.plus(1, 'day', 'Europe/Paris') - at; PT23H
          [day.getMonth(), day.getDayOfWeek(), at.getHours('05:30')]; [0, 3, 6]
          [at.truncate('second'), at.truncate('day', 'Europe/Paris')]; [2024-03-31T00:30:15Z, 2024-03-30T23:00:00Z]
          [day.truncate('week'), at.truncate('month')]; [2024-01-29, 2024-03-01T00:00:00Z]
          at.format('dd MMM yyyy HH:mm', 'Asia/Tokyo'); 31 Mar 2024 09:30
          [parseDate('03/04/2026', 'dd/MM/yyyy'), parseTime('1:05 pm', 'h:mm a')]; [2026-04-03, 13:05]
          parseTimestamp('2024-07-01 12:00', 'yyyy-MM-dd HH:mm', 'Europe/Paris'); 2024-07-01T10:00:00Z
          parseTimestamp('2024-07-01 12:00+01', 'yyyy-MM-dd HH:mmX', 'UTC'); 2024-07-01T11:00:00Z
          [string(duration('PT1M1.5S')), duration('-1.5s')]; [61.5s, PT-1.5S]
          sha256(record['odd name'].replace('x', 'abc')); ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
          hmacSha256('Jefe', 'what do ya want for nothing?'); 5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843
          [parseJson(json).a[1], parseJson('[null]'), parseJson('null')]; [2.50, [null], null]
          secret.matches('^' + secret + '$'); true
          """)
  void expressionGives(String source, String result) {
    assertThat(Expressions.evaluator(source).evaluate(ROW)).hasToString(result);
  }

  @Tag("safe-output")
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          absent + 1; record.field.missing; absent
          event.quality > 0; record.field.missing; event.quality
          nothing.a; record.field.missing; nothing
          nothing ? 1 : 2; record.field.missing; nothing
          {'a': 1}[secret]; record.field.missing;
          secret * 2; record.value.invalid; secret
          secret.a; record.value.invalid; secret
          secret.all(c, true); record.value.invalid; secret
          int(secret); record.value.invalid;
          amount / 0; record.expression.division_by_zero;
          orderId % 0; record.expression.division_by_zero;
          1e308 * orderId; record.value.invalid;
          amount * (0.0 / 0.0); record.value.invalid;
          decimal('1e999') * amount; record.value.invalid;
          parseDate(secret, 'yyyy'); record.value.invalid;
          parseDate('30/02/2024', 'dd/MM/yyyy'); record.value.invalid;
          date(at, secret); record.value.invalid;
          day + duration('1h'); record.value.invalid;
          timestamp(datetime(at, '+02:00'), 'Europe/Paris'); record.value.invalid;
          fromUnixSeconds(toUnixMillis(at)); record.value.invalid;
          parseJson(secret); record.value.invalid;
          parseJson('1, "a": 2'); record.value.invalid;
          parseJson('1, "": 2'); record.value.invalid;
          'a'.matches('(' + secret); record.value.invalid;
          """)
  void failureIsARecordErrorThatShowsNoValue(String source, String code, String field) {
    Evaluator evaluator = Expressions.evaluator(source);
    WeirException failure = Expressions.failureOf(() -> evaluator.evaluate(ROW));
    assertThat(failure.code()).isEqualTo(code);
    assertThat(failure.field(ErrorField.FIELD)).isEqualTo(field);
    assertThat(failure.render(true)).doesNotContain("hunter2", "19.99");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "dyn(a)"})
  void conditionMustBeABool(String source) {
    Evaluator evaluator = Expressions.evaluator(source);
    assertThat(evaluator.test(Row.of("a", true))).isTrue();
    assertThat(evaluator.test(Row.of("b", true, "a", false))).isFalse();
    assertThat(Expressions.failureOf(() -> evaluator.test(Row.of("a", 1L))).descriptor())
        .isEqualTo(Errors.VALUE_INVALID);
    assertThat(Expressions.failureOf(() -> evaluator.test(Row.of())).descriptor())
        .isEqualTo(Errors.FIELD_MISSING);
  }

  @Test
  void exactNameWinsAndAnAmbiguousOneIsARecordError() {
    assertThat(Expressions.evaluate("ab", "AB", 1L, "ab", 2L)).isEqualTo(2L);
    assertThat(Expressions.failureOf(() -> Expressions.evaluate("ab", "AB", 1L, "a_b", 2L)).code())
        .isEqualTo("record.value.invalid");
  }

  @Test
  void metaHasKeyHeadersPositionAndTime() {
    record Message(Lane lane, long offset, Instant timestamp, byte[] key, List<Header> headers)
        implements Meta {}
    Meta meta =
        new Message(
            new Lane("orders", "3"),
            42,
            Instant.EPOCH,
            "k".getBytes(UTF_8),
            List.of(new Meta.Header("trace", "t".getBytes(UTF_8))));
    Expression expression =
        Expression.parse(
            "[string(meta.key), string(meta.headers.trace), meta.position, meta['time']]");
    assertThat(expression.newEvaluator(() -> meta).evaluate(ROW))
        .hasToString(
            "[k, t, {topic=orders, file=orders, partition=3, offset=42, line=null},"
                + " 1970-01-01T00:00:00Z]");
  }

  @Tag("bounded-memory")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "l.all(a, l.all(b, l.all(c, true)))",
        "l.map(a, [s + s])",
        "l.map(a, l).map(a, [a, a, a])",
        "s.replace('', s)",
        "l.map(a, 'x').join(s)",
        "(s + s + s).split('')"
      })
  void whatAnExpressionBuildsIsBounded(String source) {
    Evaluator evaluator = Expressions.evaluator(source);
    Row large = Row.of("l", Collections.nCopies(1_100, 1L), "s", "x".repeat(400_000));
    assertThat(Expressions.failureOf(() -> evaluator.evaluate(large)).descriptor())
        .isEqualTo(Errors.VALUE_INVALID);
    assertThat(evaluator.evaluate(Row.of("l", List.of(1L), "s", "x"))).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"b", "a + a > a", "l.all(x, b)", "l.map(x, x) == l", "(b ? b : b)"})
  void largestExpressionThatParsesAlsoCompiles(String term) {
    int most = 1;
    for (int step = 512; step > 0; step /= 2) {
      String source = term + (" && " + term).repeat(most + step);
      most += Expressions.failureOf(() -> Expression.parse(source)) == null ? step : 0;
    }
    String source = term + (" && " + term).repeat(most);
    assertThat(most).isGreaterThan(50);
    assertThat(Expressions.evaluate(source, "b", true, "a", 1L, "l", List.of(1L))).isEqualTo(true);
  }
}
