package dev.weir.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Type errors that are found before data moves, and the record type that sinks are given. */
final class TypingTest extends StepsFixture {
  private static final Type.Struct ORDERS =
      Type.Struct.of(
          Field.of("id", Type.INT32),
          Field.of("amount", Type.TEXT).orNull(),
          Field.of("tags", new Type.ListOf(Type.TEXT, false)));
  private static final Row ORDER = Row.of("id", 1L, "amount", "2.5", "tags", List.of("a"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          filter: amuont != ''             | amount
          check: id + 1                    | true or false
          set: { x: amuont }               | Did you mean amount?
          select: [id, amuont]             | Did you mean amount?
          select: { x: amuont.trim() }     | amount
          rename: { amuont: x }            | Did you mean amount?
          rename: { amount: id }           | that field exists
          drop: amuont                     | Did you mean amount?
          cast: { amuont: int }            | Did you mean amount?
          cast: { id: timestamp }          | unit: millis
          explode: tgas                    | Did you mean tags?
          explode: amount                  | only a list
          explode: { field: tags, as: id } | that field exists
          dedupe: { key: [id, amuont] }    | Did you mean amount?
          drop: id, required: amuont       | Did you mean amount?
          """)
  void stepThatCannotTakeTheSchemaStopsTheRunBeforeDataMoves(String step, String words) {
    given(ORDERS, ORDER);

    ExitReport report = run("- check: true\n- { name: mine, " + step + " }");

    WeirException failure = report.failure();
    assertThat(report.exitCode()).isEqualTo(78);
    assertThat(failure.field(ErrorField.FILE)).endsWith("pipeline.yaml");
    assertThat(failure.field(ErrorField.LINE)).isEqualTo("3");
    assertThat(failure.field(ErrorField.STAGE)).isEqualTo("mine");
    assertThat(failure.getMessage()).contains(words);
    assertThat(rig.source.polled(0)).isZero();
  }

  @Test
  void readerThatToldTheSchemaGoesOnToReadTheRecords() {
    given(new Type.Struct(List.of(Field.of("n", Type.INT64)), false), Row.of("n", 1L));

    assertThat(output("- filter: n > 0")).containsExactly("{n=1}");
    assertThat(((TypedRows) rig.format).opened).hasValue(1);
  }

  @Test
  void checkReportsEveryWrongFieldAtItsOwnLine() {
    given(ORDERS, ORDER);

    ExitReport report = load("- select:\n    a: di\n    b: amuont").pipeline().check();

    assertThat(withSuppressed(report.failure()))
        .extracting(each -> each.field(ErrorField.LINE))
        .containsExactly("3", "4");
  }

  @Test
  void conditionIsCheckedAgainstWhatTheStepsGive() {
    given(ORDERS, ORDER);
    rest = "sinks: { out: { scripted: {}, when: id > 0 } }";

    WeirException failure = load("- drop: id").pipeline().check().failure();

    assertThat(failure.field(ErrorField.SETTING)).isEqualTo("sinks.out.when");
    assertThat(failure.field(ErrorField.LINE)).isEqualTo("3");
  }

  @Test
  void sinkIsToldTheStructThatComesOut() {
    given(ORDERS, ORDER);
    String steps =
        """
        - cast: { amount: "decimal(9,2)" }
        - explode: { field: tags, as: tag }
        - set: { large: id > 5, copy: id }
        - rename: { copy: number }
        - drop: id
        """;

    assertThat(output(steps)).containsExactly("{amount=2.50, tag=a, large=false, number=1}");
    assertThat(rig.recordType)
        .hasToString("struct<amount: decimal(9, 2)?, tag: text, large: bool, number: int32>");
  }

  @Test
  void selectClosesAnOpenStructAndCastTypesAFieldOfOne() {
    given("{'a':'1'}");

    run("- cast: { a: int }\n- select: [a, b]");

    assertThat(rig.recordType).hasToString("struct<a?: int64?, b?: any?>");
  }

  @Test
  void loadReportsEveryProblemThatNeedsNoSchema() {
    rest = "sinks: { out: { scripted: {}, when: id > } }";
    String steps =
        """
        - filtr: a > 1
        - filter: a >
        - { filter: a, check: b }
        - name: idle
        - { name: decode, drop: a, on_error: ignore }
        - dedupe: { key: id, max_keys: 0 }
        - set: { a_b: 1, AB: 2 }
        - drop: []
        - select: [total]
        - drop: totl
        """;

    List<WeirException> problems = problems(steps);

    assertThat(problems)
        .extracting(problem -> Integer.parseInt(problem.field(ErrorField.LINE)))
        .containsExactly(2, 3, 4, 5, 6, 6, 7, 8, 9, 11, 12);
    assertThat(problems.getFirst().field(ErrorField.REMEDY)).contains("filter");
  }

  @Test
  void stepMayNotShareItsNameWithASink() {
    assertThat(problems("- { name: sink, drop: a }"))
        .extracting(WeirException::code, problem -> problem.field(ErrorField.LINE))
        .containsExactly(tuple("core.configuration.invalid", "2"));
  }

  @Test
  void schemaDescribesEveryStep() {
    String schema = StepPipeline.schema();

    for (StepKind kind : StepKind.values()) {
      assertThat(schema).contains('"' + kind.key() + '"', kind.description());
    }
    assertThat(schema).contains("max_keys", "keep_empty", "half_even");
  }

  @Test
  void batchOfEventsIsUnnestedFilteredAndProjected() {
    Type.Struct event =
        Type.Struct.of(
            Field.of("seq", Type.INT32),
            Field.of("name", Type.TEXT),
            Field.of("quality", Type.FLOAT64).orNull());
    given(
        Type.Struct.of(
            Field.of("sent_ms", Type.INT64), Field.of("events", new Type.ListOf(event, false))),
        Row.of(
            "sent_ms",
            5L,
            "events",
            List.of(
                Row.of("seq", 0L, "name", "a", "quality", 0.1),
                Row.of("seq", 1L, "name", "b", "quality", null))));

    run(
        """
        - explode: { field: events, as: event }
        - filter: event.quality == null || event.quality >= 0.2
        - select:
            name: event.name.upperAscii()
            scaled: 1000 / (event.seq + 1)
            at: fromUnixMillis(sent_ms)
        """);

    assertThat(sink.rows())
        .containsExactly(Row.of("name", "B", "scaled", 500L, "at", Instant.ofEpochMilli(5)));
  }
}
