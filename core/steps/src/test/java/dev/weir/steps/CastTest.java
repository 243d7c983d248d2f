package dev.weir.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.report.ErrorRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("exact-values")
final class CastTest extends StepsFixture {
  @Test
  void nullStaysNullAndAbsentStaysAbsent() {
    given("{'a':'12','b':'x'}", "{'a':null}", "{'b':1}");

    assertThat(output("- cast: { a: int }")).containsExactly("{a=12, b=x}", "{a=null}", "{b=1}");
    assertThat(sink.rows().getFirst()).containsEntry("a", 12L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          '1.5'                     | type: "decimal(6,2)"                       | 1.50
          1.005                     | type: "decimal(6,2)", round: half_up       | 1.01
          '2.5'                     | type: int, round: half_even                | 2
          '1e-900'                  | type: int, round: ceiling                  | 1
          1700000000123             | type: timestamp, unit: millis              | 2023-11-14T22:13:20.123Z
          '-1.25'                   | type: timestamp, unit: seconds             | 1969-12-31T23:59:58.750Z
          1999                      | type: timestamp(0), unit: millis, round: down | 1970-01-01T00:00:01Z
          90                        | type: duration, unit: seconds              | PT1M30S
          '03/04/2026'              | type: date, pattern: dd/MM/yyyy            | 2026-04-03
          20260403                  | type: date, pattern: yyyyMMdd              | 2026-04-03
          '3 APRIL 2026'            | type: date, pattern: d MMMM yyyy           | 2026-04-03
          '2026-03-01T10:00:00+0000' | type: timestamp                           | 2026-03-01T10:00:00Z
          '2026-03-01T10:00:00.123+0100' | type: timestamp                       | 2026-03-01T09:00:00.123Z
          'Wed, 4 Mar 2026 10:00:00 GMT' | type: timestamp                       | 2026-03-04T10:00:00Z
          '4 Mar 2026'              | type: date                                 | 2026-03-04
          '3/4/2026'                | type: date, pattern: dd/MM/yyyy            | 2026-04-03
          '2:30 PM'                 | type: time                                 | 14:30
          '(1,234.50)'              | type: decimal                              | -1234.50
          'Yes'                     | type: bool                                 | true
          '1:05 pm'                 | type: time, pattern: "h:mm a"              | 13:05
          '2026-07-01 12:00'        | type: timestamp, zone: Europe/Paris        | 2026-07-01T10:00:00Z
          '2026-07-01T12:00:00Z'    | type: timestamp, zone: Europe/Paris        | 2026-07-01T12:00:00Z
          '1.1.2026 12:00'          | type: timestamp, pattern: "d.M.yyyy HH:mm", zone: Europe/Paris | 2026-01-01T11:00:00Z
          '1.1.2026 12 +05'         | type: timestamp, pattern: d.M.yyyy HH X, zone: UTC | 2026-01-01T07:00:00Z
          """)
  void convertsAsAsked(String value, String settings, String expected) {
    given("{'v':" + value + "}");

    assertThat(output("- cast: { v: { " + settings + " } }"))
        .containsExactly("{v=" + expected + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1.005                     | type: "decimal(6,2)"                       | round: half_up
          '12:00:00.5'              | type: time(0)                              | round: down
          300                       | type: int8                                 | outside the range
          127.5                     | type: int8, round: half_up                 | outside the range
          1700000000                | type: timestamp                            | unit: millis
          1e18                      | type: timestamp, unit: seconds             | outside the range
          '03/04/2026'              | type: date                                 | pattern: dd/MM/yyyy
          '31/04/2026'              | type: date, pattern: dd/MM/yyyy            | not a valid date
          '2026-03-29 02:30'        | type: timestamp, zone: Europe/Paris        | never happens
          '2026-10-25 02:30'        | type: timestamp, zone: Europe/Paris        | happens twice
          [1]                       | type: text                                 | does not convert
          """)
  void valueThatDoesNotFitIsAnErrorThatSaysWhatToDo(String value, String settings, String words) {
    given("{'v':" + value + "}", "{'v':null}");

    assertThat(output("- cast: { v: { " + settings + " } }")).containsExactly("{v=null}");
    ErrorRecord error = errors().getFirst();
    assertThat(error.code()).isEqualTo("record.value.invalid");
    assertThat(error.field()).isEqualTo("v");
    assertThat(error.explanation()).contains(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type: date, pattern: DD/MM/YYYY          | pattern
          type: timestamp, pattern: yyyy-MM-dd HH  | pattern
          type: int, pattern: yyyy                 | pattern
          type: decimal, round: half_up            | round
          type: time(0), round: half_up            | round
          type: date, unit: millis                 | unit
          type: date, zone: UTC                    | zone
          type: integre                            | type
          """)
  void settingThatCannotWorkIsRefusedAtLoad(String settings, String key) {
    assertThat(problems("- cast: { v: { " + settings + " } }"))
        .extracting(problem -> problem.field(ErrorField.SETTING))
        .singleElement()
        .asString()
        .endsWith(".cast.v." + key);
  }
}
