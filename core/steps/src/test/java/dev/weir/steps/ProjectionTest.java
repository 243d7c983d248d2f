package dev.weir.steps;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.api.report.ErrorRecord;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Expressions that are compiled together give what each would give alone. */
final class ProjectionTest extends StepsFixture {
  /** Enough calls for several compiled groups. */
  private static final int WIDTH = 40;

  @Test
  void wideSelectKeepsEachResultInItsPlaceAroundAbsentFields() {
    given("{'n':100}", "{'x':7,'n':200}");

    List<String> rows =
        output("- select: " + wide(i -> "f" + i + ": n + " + i + ", x" + i + ": x"));

    assertThat(rows)
        .containsExactly(
            wide(i -> "f" + i + "=" + (100 + i)),
            wide(i -> "f" + i + "=" + (200 + i) + ", x" + i + "=7"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"select", "set"})
  void failureInAnyGroupNamesItsOwnField(String kind) {
    given(IntStream.range(0, WIDTH).mapToObj(i -> "{'n':" + i + "}").toArray(String[]::new));
    String fields = wide(i -> "x" + i + "y: absent, f" + i + "y: 1 / (n - " + i + ")");

    run("- { on_error: to_error, " + kind + ": " + fields + " }");

    assertThat(errors())
        .extracting(ErrorRecord::field)
        .containsExactlyElementsOf(IntStream.range(0, WIDTH).mapToObj(i -> "f" + i + "y").toList());
  }

  @Test
  void oneExpressionReadsMoreFieldsThanArePlacedAhead() {
    List<Integer> numbers = IntStream.range(0, 100).boxed().toList();
    given(numbers.stream().map(i -> "'f" + i + "':" + i).collect(joining(",", "{'o':{", "}}")));
    String reads = numbers.stream().map(i -> "o.f" + i).collect(joining(", "));

    assertThat(output("- select: { all: '[" + reads + "]' }"))
        .containsExactly("{all=" + numbers + "}");
  }

  @Test
  void ambiguousNameFailsOnlyTheRecordsThatReachIt() {
    given(
        "{'use':false,'o':{'aB':1,'AB':2,'c':3}}",
        "{'use':true,'o':{'aB':1,'AB':2,'c':3}}",
        "{'use':true,'o':{'c':5,'aB':4}}");

    assertThat(output("- { select: { c: o.c, v: 'use ? o.a_b : 0' }, on_error: to_error }"))
        .containsExactly("{c=3, v=0}", "{c=5, v=4}");
    assertThat(errors()).singleElement().matches(e -> e.explanation().contains("ambiguous"));
  }

  @Test
  void nestedValueMayChangeItsShapeFromRecordToRecord() {
    given(
        "{'o':{'p':{'a':1,'b':2}}}",
        "{'o':{'p':null}}",
        "{'o':{'p':{'b':3}}}",
        "{}",
        "{'o':{'p':5}}",
        "{'o':{'q':0,'p':{'b':4,'a':5}}}");

    assertThat(output("- { select: { a: o.p.a, b: o.p.b }, on_error: to_error }"))
        .containsExactly("{a=1, b=2}", "{a=null, b=3}", "{a=5, b=4}");
    assertThat(errors())
        .extracting(ErrorRecord::code)
        .containsExactly("record.field.missing", "record.field.missing", "record.value.invalid");
  }

  @Test
  void pathGoesThroughAMapByItsExactKey() {
    given("{'k':'p','v':{'a':1}}", "{'k':'P','v':{'a':2}}", "{'k':'p','v':{'z':0,'A':3}}");
    String steps =
        """
        - set: { m: '{k: v}' }
        - { select: { a: m.p.a }, on_error: to_error }
        """;

    assertThat(output(steps)).containsExactly("{a=1}", "{a=3}");
    assertThat(errors()).extracting(ErrorRecord::code).containsExactly("record.field.missing");
  }

  @Test
  void rememberedResultFollowsItsFieldAndNoOther() {
    given("{'s':'a','xs':[1,2]}", "{'s':'b','xs':[2]}", "{'s':'a','xs':[1]}");

    assertThat(output("- explode: xs\n- select: { u: s.upperAscii(), t: s + string(xs) }"))
        .containsExactly("{u=A, t=a1}", "{u=A, t=a2}", "{u=B, t=b2}", "{u=A, t=a1}");
  }

  @Test
  void failureIsNeverRememberedAsTheResultBefore() {
    given("{'xs':[1]}", "{'n':5,'xs':[1,2]}", "{'n':0,'xs':[1,2]}", "{'n':5,'xs':[1]}");

    assertThat(output("- explode: xs\n- { select: { q: 10 / n }, on_error: to_error }"))
        .containsExactly("{q=2}", "{q=2}", "{q=2}");
    assertThat(errors())
        .extracting(ErrorRecord::code, ErrorRecord::child)
        .containsExactly(
            tuple("record.field.missing", 1),
            tuple("record.expression.division_by_zero", 1),
            tuple("record.expression.division_by_zero", 2));
  }

  @Test
  void nullIsRememberedLikeAnyValue() {
    given("{}", "{'n':null}", "{'n':1}", "{}");

    assertThat(output("- select: { none: n == null }"))
        .containsExactly("{none=true}", "{none=true}", "{none=false}", "{none=true}");
  }

  private static String wide(IntFunction<String> entry) {
    return IntStream.range(0, WIDTH).mapToObj(entry).collect(joining(", ", "{", "}"));
  }
}
