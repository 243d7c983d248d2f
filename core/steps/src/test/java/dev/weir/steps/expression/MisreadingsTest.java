package dev.weir.steps.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Expressions that do not mean what their author probably intended. */
final class MisreadingsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "type(x) in [int, double]",
        "!(type(x) in [string, uint, null_type])",
        "type(absent) in [null_type, list] && type(absent) == null",
        "type(x) == (x > 0 ? int : string)",
        "{int: true, string: false}[type(x)]",
        "[double, int].exists(t, type(x) == t)",
        "list.map(e, type(e)).all(t, t == string)",
        "int in [type(x), type(date)]",
        "type(1) == int",
        "type(date) == string && date == 'today'",
        "[date].all(e, type(e) == string && e == 'today')",
        "type(x) in list && list.exists(t, t == type(x))"
      })
  void nameIsATypeWhereItIsComparedWithOneAndElseAField(String source) {
    assertThat(Expressions.evaluate(source, "x", 1L, "date", "today", "list", List.of("int")))
        .isEqualTo(true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          x > null;               == null
          x + null;               == null
          -null;                  == null
          x in null;              == null
          type(x) == text;        string, int, decimal
          type(x) in [number];    string, int, decimal
          type(x) != 'float';     string, int, decimal
          12345678901234567890;   decimal('
          01234;                  "'some text'"
          zip == 01234;           "'some text'"
          -007.5;                 without the zero
          555-1234;               "'some text'"
          x ? 1-800-555-1234 : y; spaces
          12/31/2026;             date('2026-01-31')
          d > 1/2/26;             date('2026-01-31')
          31-12-2026;             date('2026-01-31')
          2026-10;                "'some text'"
          année == '2026';        record['année']
          'é😀' == x || 名前 > 1; record['名前']
          élan > 1;               record['élan']
          client.prénom == '';    x['prénom']
          @timestamp > 0;         record['@timestamp']
          Order ID > 0;           record['its name']
          """)
  void likelyMistakeIsRefusedWithAdvice(String source, String advice) {
    WeirException failure = Expressions.failureOf(() -> Expression.parse(source));

    assertThat(failure.descriptor()).isEqualTo(Errors.CONFIGURATION_INVALID);
    assertThat(failure.field(ErrorField.REMEDY)).contains(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          555 - 1234;                     -679
          x*60/100-1;                     5
          1.0/4;                          0.25
          0x10 + 0;                       16
          '01234';                        01234
          date(2026, 01, 05);             2026-01-05
          12345678901234567890.5;         12345678901234567890.5
          -12345678901234567890.5 - 1;    -12345678901234567891.5
          type(0.10) + type(-1e-7);       doubledouble
          uint(36028797018963968.0);      36028797018963968
          uint(double(x) * 0x20000000000000); 90071992547409920
          uint(9007199254740993);         9007199254740993
          """)
  void numberKeepsItsValue(String source, String value) {
    assertThat(Expressions.evaluate(source, "x", 10L)).hasToString(value);
  }

  @ParameterizedTest
  @CsvSource({
    "YYYY-MM-dd, yyyy",
    "yyyy-MM-DD, dd",
    "yyyy-mm-dd, MM",
    "dd/mm/yyyy HH:mm, MM",
    "HH:MM, HH:mm",
    "HH:mm:SS, HH:mm:ss",
    "yyyy-MM-dd hh:mm, HH",
  })
  void patternWithALetterOfTheWrongCaseIsRefused(String pattern, String right) {
    WeirException failure =
        Expressions.failureOf(() -> Expression.parse("at.format('" + pattern + "')"));

    assertThat(failure.field(ErrorField.REASON)).contains(" is " + right);
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      textBlock =
          """
          YYYY-'W'ww,        2026-W10
          yyyy-DDD HH:mm,    2026-060 14:05
          d MMM h:mm a,      1 Mar 2:05 PM
          'Day' d 'of' MMMM, Day 1 of March
          mm:ss,             05:00
          """)
  void patternMayMeanWeeksDaysOfTheYearAndHalfDays(String pattern, String text) {
    assertThat(Expressions.evaluate("datetime('2026-03-01T14:05').format(p)", "p", pattern))
        .isEqualTo(text);
  }

  @Test
  void adviceOnNamesQuotesNoLiteral() {
    assertThat(Expressions.failureOf(() -> Expression.parse("f('sécret\\q')")).render(true))
        .doesNotContain("sécret");
  }
}
