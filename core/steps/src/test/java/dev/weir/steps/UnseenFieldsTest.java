package dev.weir.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fields that a step reads and no record has, in input without a schema. */
final class UnseenFieldsTest extends StepsFixture {
  private static final Duration FOR_EVER = Duration.ofDays(1);
  private static final String[] ORDERS = {
    "{'status':'new','n':1}", "{'status':'test','n':0,'user':{'email':'x'},'tags':[{'name':'a'}]}"
  };

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          filter: stauts != 'test'                   | stauts     | status
          set: { channel: web }                      | web        |
          select: [n, stauts]                        | stauts     | status
          select: { v: user.emial }                  | user.emial | email
          filter: 'tags.all(t, t.nmae == null)'      | t.nmae     | name
          drop: [user, stauts]                       | stauts     | status
          rename: { stauts: state }                  | stauts     | status
          cast: { stauts: text }                     | stauts     | status
          explode: { field: tgas, as: tag }          | tgas       | tags
          dedupe: { key: stauts }                    | stauts     | status
          check: true, required: stauts              | stauts     | status
          """)
  void runNamesAFieldThatNoRecordHad(String step, String field, String nearest) {
    assertThat(unseenAfter("- { name: mine, " + step + " }"))
        .extracting(UnseenField::stage, UnseenField::field, UnseenField::nearest)
        .containsExactly(tuple("mine", field, nearest));
  }

  @Test
  void onlyALoneWordMayBeTextThatLacksItsQuotes() {
    assertThat(
            unseenAfter(
                "- set: { a: web, b: 'user == null || user.zip == null', c: has(record.coupon) }"))
        .extracting(UnseenField::field, UnseenField::mayBeText)
        .containsExactly(tuple("web", true), tuple("user.zip", false), tuple("coupon", false));
  }

  @Test
  void sinksConditionIsWatchedToo() {
    rest = "sinks: { out: { scripted: {}, when: stauts != 'test' } }";

    assertThat(unseenAfter("- drop: n"))
        .extracting(UnseenField::stage, UnseenField::field, UnseenField::nearest)
        .containsExactly(tuple("out", "stauts", "status"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- filter: user == null || user.email != ''",
        "- set: { fresh: 1, next: fresh + 1 }\n- rename: { next: last }",
        "- { drop: password, optional: password }",
        "- filter: type(n) in [int, double]",
        "- filter: n > 5\n- select: [status]"
      })
  void fieldThatSomeRecordHadOrNoneWasAskedForIsNotNamed(String steps) {
    assertThat(unseenAfter(steps)).isEmpty();
  }

  @Test
  @Tag("safe-output")
  void neitherAVariableNorAKeyThatIsDataIsNamed() {
    given("{'someone@example.org':1,'hunter3':2}");
    StepPipeline pipeline =
        load("- filter: someone == null\n- filter: ${NOT_SET:-hunter2} == null");
    pipeline.pipeline().errorsTo(errorSink).start().await();

    assertThat(pipeline.unseenFields()).hasSize(2).asString().doesNotContain("example", "hunter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          drop: [user.email]                | top-level
          select: [n, 'tags[0]']            | top-level
          rename: { n: status }             | that field exists
          explode: status                   | only a list
          filter: status > 0                | cannot take (string, int)
          filter: status                    | not a bool
          filter: n > 0 && stauts.size() > 0 | Did you mean status?
          cast: { n: timestamp }            | unit: millis
          """)
  void trialFindsAStepThatCannotWork(String step, String words) {
    given(ORDERS);

    WeirException failure = load("- { name: mine, " + step + " }").trySteps(10, FOR_EVER);

    assertThat(failure.field(ErrorField.STAGE)).isEqualTo("mine");
    assertThat(failure.getMessage()).contains("core.schema.mismatch", words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"set: { x: 1 / n }", "check: n > 5", "{ filter: status > 0, on_error: skip }"})
  void trialPassesOddRecordsAndExpectedFailures(String step) {
    given(ORDERS);

    assertThat(load("- " + step).trySteps(10, FOR_EVER)).isNull();
  }

  @Test
  void previewKeepsOnlyTheFirstElementsOfAHugeList() {
    given("{'n':[" + "1,".repeat(30_000) + "1]}");

    assertThat(load("- explode: n").preview(1, FOR_EVER).stages().getLast().records())
        .hasSize(10_000);
  }

  private List<UnseenField> unseenAfter(String steps) {
    given(ORDERS);
    StepPipeline pipeline = load(steps);
    pipeline.pipeline().errorsTo(errorSink).start().await();
    return pipeline.unseenFields();
  }
}
