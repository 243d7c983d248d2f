package dev.weir.steps.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The mistakes in expressions that are found before any data moves, and their messages. */
final class CheckingTest {
  private static final Type.Struct EVENT =
      Type.Struct.of(Field.of("seq", Type.INT32), Field.of("quality", Type.FLOAT64).orNull());

  private static final Type.Struct ORDER =
      Type.Struct.of(
          Field.of("order_id", Type.INT32),
          Field.of("amount", new Type.Decimal(18, 2)),
          Field.of("zip", Type.TEXT),
          Field.of("odd name", Type.TEXT).orAbsent(),
          Field.of("event", EVENT),
          Field.of("events", new Type.ListOf(EVENT, false)));

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          orderId; orderId: int32
          amount; amount: decimal(18, 2)
          record['odd name']; odd name: text?
          event.quality; result: float64?
          order_id + 1; result: int64
          order_id * 1.5; result: float64
          amount * 1.1; result: decimal
          record['odd name'] == null ? '' : zip; result: text
          order_id > 0 ? amount : null; result: decimal(18, 2)?
          order_id > 0 ? amount : zip; result: any
          events.map(e, e.seq); result: list<int32>
          events[0].quality; result: float64?
          fromUnixMillis(order_id); result: instant(3)
          has(event.other); result: bool
          meta.position.offset; result: int64
          parseJson(zip).a; result: any?
          """)
  void resultHasItsType(String source, String field) {
    assertThat(Expression.parse(source).check(ORDER)).hasToString(field);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          amuont; amuont; no such field; Did you mean amount?
          event.qualty > 0; event.qualty; no such field; Did you mean quality?
          events.all(e, e.sq > 0); e.sq; no such field; Did you mean seq?
          zip > 0; zip; a comparison cannot take (string, int); with `types` in
          order_id == zip; zip; == cannot take (int, string); a `cast` step
          zip in [1, 2]; zip; in cannot take (string, list); int(x)
          amount.trim(); amount; trim cannot take (decimal); string(x)
          zip && true; zip; must be a bool, not text; bool(x)
          zip.code; zip.code; has no fields; parseJson
          """)
  void wrongFieldOrTypeIsNamedWithARemedy(String source, String field, String why, String remedy) {
    Expression expression = Expression.parse(source);
    WeirException failure = Expressions.failureOf(() -> expression.check(ORDER));
    assertThat(failure.descriptor()).isEqualTo(Errors.SCHEMA_MISMATCH);
    assertThat(failure.field(ErrorField.FIELD)).isEqualTo(field);
    assertThat(failure.field(ErrorField.REASON)).contains(why);
    assertThat(failure.field(ErrorField.REMEDY)).contains(remedy);
  }

  @Test
  void otherFieldsOfAnOpenStructAreUnknown() {
    Type.Struct open = new Type.Struct(ORDER.fields(), true);
    assertThat(Expression.parse("other.deep").check(open)).hasToString("result: any?");
    assertThat(Expression.parse("other + 1").check(open).type()).isEqualTo(Type.ANY);
    assertThat(Expression.parse("other > order_id").check(open).type()).isEqualTo(Type.BOOL);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          a + * b; column 5
          a = 1; column 3
          ``; column 1
          name.uperAscii(); Did you mean upperAscii?
          a + nope(1); no function nope (at column
          name.substring(); It takes (string, int) or (string, int, int)
          1 + 'a'; + cannot take (int, string)
          a.matches('('); regular expression is not valid
          a.matches('((a{999}){999}){999}'); repeats too much
          date(a, 'Mars/Base'); a zone is like
          round(a, 2, 'nearest'); a rounding mode is
          parseDate(a, 'bb'); a pattern
          a > date('2024-02-30'); not a valid date
          Order{id: 1}; no message types
          null.a; null is not a struct or a map
          a && null; null is not a bool
          null.all(x, x); null is not a list or a map
          [null].map(x, x + 1); + cannot take null
          """)
  void wrongExpressionIsRefusedWhenParsed(String source, String words) {
    WeirException failure = Expressions.failureOf(() -> Expression.parse(source));
    assertThat(failure.descriptor()).isEqualTo(Errors.CONFIGURATION_INVALID);
    assertThat(failure.getMessage()).contains(words);
  }

  @Test
  void expressionPastALimitIsRefused() {
    for (String source :
        List.of(
            "a".repeat(20_001),
            "(".repeat(5_000) + "a" + ")".repeat(5_000),
            "[".repeat(5_000) + "]".repeat(5_000),
            "!".repeat(9_000) + "a",
            "a" + ".b".repeat(5_000),
            "a" + "+a".repeat(5_000),
            "a" + "||a".repeat(5_000))) {
      assertThat(Expressions.failureOf(() -> Expression.parse(source)).descriptor())
          .isEqualTo(Errors.CONFIGURATION_INVALID);
    }
  }

  @Tag("safe-output")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "hmacSha256('s3cret, a)",
        "hmacSha256(a 's3cret')",
        "hmacSha256('s3cret' 's3cret')",
        "hmacSha256('s3cret\\q', a)",
        "hmacSha256(\"s3cret\", 1)",
        "a.'s3cret'"
      })
  void refusalQuotesNoLiteral(String source) {
    assertThat(Expressions.failureOf(() -> Expression.parse(source)).render(true))
        .doesNotContain("s3cret");
  }

  @Test
  void onlyATopLevelFieldIsAField() {
    assertThat(Expression.parse("package").asField()).contains("package");
    assertThat(Expression.parse(" a ").asField()).contains("a");
    assertThat(Expression.parse("record['a b']").asField()).contains("a b");
    for (String source : List.of("a.b", "record", "meta", "true", "null", "1", "a + 1")) {
      assertThat(Expression.parse(source).asField()).isEmpty();
    }
  }
}
