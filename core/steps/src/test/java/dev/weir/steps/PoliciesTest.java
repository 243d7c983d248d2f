package dev.weir.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.StageCounts;
import dev.weir.testkit.MemorySource;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Conditions, and the error policies for the records that fail them. */
final class PoliciesTest extends StepsFixture {
  private static final String TWO_SINKS =
      """
      sinks:
        big: { scripted: { id: big }, when: 100 / n < 20 %s }
        even: { scripted: { id: even }, when: n %% 2 == 0 }
      """;

  @Test
  @Tag("no-silent-drop")
  void filterDropsOnPurposeAndCheckMakesAnErrorRecord() {
    given("{'n':1}", "{'n':-1}", "{'n':7}");

    ExitReport report = run("- filter: n != 7\n- name: positive\n  check: n > 0");

    assertThat(sink.column("n")).containsExactly(1L);
    assertThat(errors())
        .extracting(ErrorRecord::stage, ErrorRecord::code)
        .containsExactly(tuple("positive", "record.check.failed"));
    assertThat(errors().getFirst().explanation()).contains("line 4");
    assertThat(report.counts().stages())
        .containsEntry("filter-1", new StageCounts(2, 1, 0, 0, 0))
        .containsEntry("positive", new StageCounts(1, 0, 0, 1, 0));
  }

  @Test
  void failedCheckNamesTheFieldsThatItReads() {
    given("{'n':1,'m':{'k':2},'other':0}");

    run("- check: n > m.k || n < 0");

    assertThat(errors()).extracting(ErrorRecord::field).containsExactly("n, m");
  }

  @Test
  @Tag("safe-output")
  void failedCheckDoesNotNameWhatWasFilledIn() {
    given("{'n':1}");

    run("- check: n == ${NOT_SET:-hunter2}");

    assertThat(errors().getFirst().field()).isNull();
    assertThat(errors().getFirst().explanation()).contains("is false").doesNotContain("hunter2");
  }

  static List<String> failingOnOneRecord() {
    return List.of(
        "filter: 6 / n > 0",
        "set: { x: 6 / n }",
        "select: { x: 6 / n }",
        "rename: { m: n }",
        "explode: { field: m, keep_empty: true }",
        "dedupe: { key: 6 / n }");
  }

  @ParameterizedTest
  @Tag("no-silent-drop")
  @MethodSource("failingOnOneRecord")
  void oneOddRecordBecomesAnErrorRecordAndTheRestGoOn(String step) {
    given("{'n':1}", "{'n':0,'m':5}", "{'n':2}");

    assertThat(output("- name: mine\n  " + step)).hasSize(2);
    assertThat(errors()).extracting(ErrorRecord::stage).containsExactly("mine");
  }

  @Test
  void errorLimitStopsAStepThatIsWrongForEveryRecord() {
    given(Collections.nCopies(3_000, "{'n':1}").toArray(String[]::new));

    assertThat(run("- set: { x: n.trim() }").failure().descriptor())
        .isEqualTo(Errors.ERROR_LIMIT_EXCEEDED);
  }

  @ParameterizedTest
  @Tag("at-least-once")
  @MethodSource("failingOnOneRecord")
  void failureUnderThePolicyFailStopsThePipelineBeforeItsRecord(String step) {
    given("{'n':1}", "{'n':0,'m':5}", "{'n':2}");

    ExitReport report = run("- name: mine\n  on_error: fail\n  " + step);

    assertThat(report.exitCode()).isEqualTo(65);
    assertThat(report.failure().field(ErrorField.STAGE)).isEqualTo("mine");
    assertThat(rig.source.committed(0)).isLessThanOrEqualTo(1);
    assertThat(errors()).isEmpty();
  }

  @Test
  void defaultPolicyOverridesTheUsualOneAndTheStepsOwnOverridesThat() {
    rest += "\nerrors: { default_policy: skip }";
    given("{'n':1}", "{'n':-1}", "{'n':0}", "{'n':2}");

    ExitReport report =
        run("- check: n >= 0\n- set: { x: 6 / n }\n- { check: n != 2, on_error: to_error }");

    assertThat(sink.column("n")).containsExactly(1L);
    assertThat(report.counts().skipped()).isEqualTo(2);
    assertThat(errors()).extracting(ErrorRecord::stage).containsExactly("check-3");
  }

  @Test
  void requiredNamesEveryLackingFieldInOneErrorWhateverThePolicy() {
    given("{'a':null,'b':1}", "{'a':1,'B':1,'c':1}");

    ExitReport report = run("- { filter: a > 0, required: [a, b, c], on_error: fail }");

    assertThat(report.counts().stages().get("filter-1")).isEqualTo(new StageCounts(1, 0, 0, 1, 0));
    assertThat(errors())
        .extracting(ErrorRecord::code, ErrorRecord::field)
        .containsExactly(tuple("record.field.missing", "a, c"));
    assertThat(errors().getFirst().explanation()).contains("a is null, c is absent");
  }

  @Test
  @Tag("no-silent-drop")
  void recordGoesToEverySinkThatItMatchesAndIsCountedIfThereIsNone() {
    rest = TWO_SINKS.formatted("");
    given("{'n':1}", "{'n':2}", "{'n':7}", "{'n':8}");

    ExitReport report = run("- drop: other");

    assertThat(rig.sink("big").column("n")).containsExactly(7L, 8L);
    assertThat(rig.sink("even").column("n")).containsExactly(2L, 8L);
    assertThat(report.counts().stages().get("route")).isEqualTo(new StageCounts(3, 1, 0, 0, 0));
  }

  @Test
  void conditionThatFailsIsBadDataAndNoBug() {
    rest = TWO_SINKS.formatted(", on_error: fail");
    given("{'n':0}");

    ExitReport report = run("- drop: other");

    assertThat(report.exitCode()).isEqualTo(65);
    assertThat(report.failure().field(ErrorField.SINK)).isEqualTo("big");
  }

  @Test
  void conditionThatFailsMakesAnErrorRecordAndTheRecordReachesNoSink() {
    rest = TWO_SINKS.formatted("");
    given("{'n':0}", "{'n':2}");

    run("- drop: other");

    assertThat(rig.sink("even").column("n")).containsExactly(2L);
    assertThat(errors()).extracting(ErrorRecord::stage).containsExactly("route");
  }

  @Test
  void conditionSeesTheMetaOfItsOwnWorker() {
    rest = "sinks: { out: { scripted: {}, when: meta.position.offset == n } }";
    rest += "\npipeline: { threads: 2 }";
    rig.source =
        new MemorySource(2).add(0, json("{'n':0}", "{'n':5}")).add(1, json("{'n':6}", "{'n':1}"));
    rig.source.end();

    assertThat(output("- drop: other")).containsExactlyInAnyOrder("{n=0}", "{n=1}");
  }
}
