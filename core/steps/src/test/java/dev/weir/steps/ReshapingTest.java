package dev.weir.steps;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.StageCounts;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The steps that change a record's fields. */
final class ReshapingTest extends StepsFixture {
  @Test
  void setKeepsAFieldsPlaceAndLaterFieldsSeeEarlierOnes() {
    given("{'a':1,'b':2}", "{'b':4,'A':3}");

    assertThat(output("- set: { was: a, a: a + 10, sum: a + b, copy: sum, none: x, blank: null }"))
        .containsExactly(
            "{a=11, b=2, was=1, sum=13, copy=13, none=null, blank=null}",
            "{b=4, a=13, was=3, sum=17, copy=17, none=null, blank=null}");
  }

  @Test
  void setSeesTheRecordAsItIsSoFar() {
    given("{'a':1}");

    assertThat(output("- set: { b: 2, whole: record, c: 3 }"))
        .containsExactly("{a=1, b=2, whole={a=1, b=2}, c=3}");
  }

  @Test
  void selectSeesOnlyItsInputAndLeavesAnAbsentFieldAbsent() {
    given("{'a':1,'b':null,'z':0}", "{'a':2}");

    assertThat(output("- select: { a: a * 10, c: b, old: a }"))
        .containsExactly("{a=10, c=null, old=1}", "{a=20, old=2}");
  }

  @Test
  void namesBindExactlyOrElseIgnoringCaseAndUnderscores() {
    given("{'userId':1}", "{'userId':2,'user_id':3}", "{'userId':4,'USERID':5}");

    assertThat(output("- { select: [user_id], on_error: to_error }"))
        .containsExactly("{user_id=1}", "{user_id=3}");
    assertThat(errors().getFirst().explanation()).contains("ambiguous");
  }

  @Test
  void everyStepReachesAFieldWhoseNameIsNoIdentifier() {
    given("{'Order ID':'7','Un it':1}", "{'Order ID':'07','Un it':2}");
    String steps =
        """
        - { cast: { Order ID: int }, required: [Order ID] }
        - dedupe: { key: Order ID }
        - set:
            Order ID: record['Order ID'] + 1
        - select: [Order ID, Un it]
        - drop: [Un it]
        - rename: { Order ID: order_id }
        """;

    assertThat(output(steps)).containsExactly("{order_id=8}");
  }

  @Test
  void nameWithASpaceIsAlsoReachedInSnakeCase() {
    given("{'Order ID':1}");

    assertThat(output("- set: { Order ID: order_id + 1, next: order_id + 1 }"))
        .containsExactly("{Order ID=2, next=3}");
  }

  @ParameterizedTest
  @ValueSource(ints = {250, 251})
  void selectComputesManyFields(int count) {
    given("{'n':1}");
    String fields =
        IntStream.range(0, count).mapToObj(i -> "f" + i + ": " + i).collect(joining(", "));

    run("- select: { " + fields + " }");

    assertThat(sink.rows().getFirst().values())
        .containsExactlyElementsOf(LongStream.range(0, count).boxed().toList());
  }

  @Test
  void failureNamesTheFieldThatWasBeingComputed() {
    given("{'n':0}", "{'n':1}");

    run("- { select: { a: n + 1, n: n, b: 1 / n, c: n + 2 }, on_error: to_error }");

    assertThat(errors()).extracting(ErrorRecord::field).containsExactly("b");
  }

  @Test
  void renameKeepsPlacesAndCanSwap() {
    given("{'a':1,'b':2,'c':3}", "{'c':4}");

    assertThat(output("- rename: { a: b, b: a }")).containsExactly("{b=1, a=2, c=3}", "{c=4}");
  }

  @Test
  void renameNeverOverwrites() {
    given("{'a':1,'b':2}", "{'b':3,'a':4}", "{'a':5,'old':6}", "{'b':7}", "{'old':8}");

    assertThat(output("- { rename: { a: b, old: b }, on_error: to_error }"))
        .containsExactly("{b=7}", "{b=8}");
    assertThat(errors()).extracting(ErrorRecord::field).containsExactly("b", "b", "b");
  }

  @Test
  void dropRemovesTheFieldsThatAreThere() {
    given("{'a':1,'b':2,'C':3}", "{'b':4}");

    assertThat(output("- drop: [a, c]")).containsExactly("{b=2}", "{b=4}");
  }

  @Test
  void pathToANestedFieldIsRefusedRatherThanIgnored() {
    given("{'user':{'password':'x'}}", "{'user.password':'x','n':1}");

    assertThat(output("- { drop: user.password, on_error: to_error }")).containsExactly("{n=1}");
    assertThat(errors().getFirst().explanation()).contains("top-level");
  }

  @Test
  @Tag("no-silent-drop")
  void explodeCountsARecordWithoutElementsAsFiltered() {
    given("{'xs':[1,null],'n':1}", "{'xs':[]}", "{'xs':null}", "{'n':4}", "{'xs':5}");

    ExitReport report = run("- { explode: { field: xs, as: x }, on_error: to_error }");

    assertThat(sink.rows())
        .extracting(Object::toString)
        .containsExactly("{x=1, n=1}", "{x=null, n=1}");
    assertThat(report.counts().stages().get("explode-1")).isEqualTo(new StageCounts(1, 3, 0, 1, 2));
  }

  @Test
  void explodeCanKeepARecordWithoutElements() {
    given("{'xs':[],'n':1}", "{'xs':null,'n':2}", "{'n':3}");

    assertThat(output("- explode: { field: xs, as: x, keep_empty: true }"))
        .containsExactly("{x=null, n=1}", "{x=null, n=2}", "{n=3, x=null}");
  }

  @Test
  void explodeNeverOverwrites() {
    given("{'xs':[1],'x':2}", "{'xs':[3]}");

    assertThat(output("- { explode: { field: xs, as: x }, on_error: to_error }"))
        .containsExactly("{x=3}");
    assertThat(errors()).hasSize(1);
  }

  @Test
  void elementThatFailsLaterSparesItsSiblings() {
    given("{'n':[1,-2,3]}");

    assertThat(output("- explode: n\n- check: n > 0")).containsExactly("{n=1}", "{n=3}");
    assertThat(errors())
        .extracting(ErrorRecord::child, error -> error.current().toString())
        .containsExactly(tuple(2, "{n=-2}"));
  }

  @Test
  void elementsThatFailBeforeOrInASelectEachKeepTheirOwnValue() {
    given("{'n':[-1,0,5,-3,2]}");

    assertThat(
            output(
                "- explode: n\n- check: n >= 0\n- { select: { m: 10 / n }, on_error: to_error }"))
        .containsExactly("{m=2}", "{m=5}");
    assertThat(errors())
        .extracting(error -> error.current().toString())
        .containsExactly("{n=-1}", "{n=0}", "{n=-3}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- set: { k: n, m: k + 0 }\n- select: [m]",
        "- filter: size(record) > 0\n- select: { m: int(n) }",
        "- { select: { m: n }, required: n }",
        "- explode: k\n- select: { m: n }",
        "- dedupe: { key: '[record]' }\n- select: { m: n }"
      })
  void eachElementReachesTheSinkAsItWas(String later) {
    given("{'n':[1,2,3],'k':[0]}");

    assertThat(output("- explode: n\n" + later)).containsExactly("{m=1}", "{m=2}", "{m=3}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- { select: { m: n }, required: gone }",
        "- { filter: n / 0 > 0, on_error: to_error }\n- select: [n]",
        "- { set: { k: n, m: k / 0 }, on_error: to_error }"
      })
  void eachElementsErrorRecordHasItsOwnValue(String later) {
    given("{'n':[1,2,3]}");

    run("- explode: n\n" + later);

    assertThat(errors())
        .extracting(error -> error.current().toString())
        .containsExactly("{n=1}", "{n=2}", "{n=3}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- filter: n > 0",
        "- set: { whole: record }\n- select: { n: whole }",
        "- set: { n: n, whole: record }\n- select: { n: whole }"
      })
  void siblingsThatWaitInABatchStayApart(String later) {
    given("{'n':[1,2,3]}");

    assertThat(output("- explode: n\n" + later)).hasSize(3).doesNotHaveDuplicates();
  }

  @Test
  void anExplodedRecordThatIsKeptAsAValueIsNotChangedByItsSiblings() {
    given("{'n':[1,2]}");

    assertThat(output("- explode: n\n- select: { whole: record }"))
        .containsExactly("{whole={n=1}}", "{whole={n=2}}");
  }
}
