package dev.weir.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

final class PreviewTest extends StepsFixture {
  private static final Duration FOR_EVER = Duration.ofDays(1);

  @Test
  void showsWhatEachStageGaveFilteredAndFailed() {
    rest = "sinks: { small: { scripted: {}, when: n < 3 }, large: { scripted: {}, when: n > 2 } }";
    given("{'n':[1,0,1,2,3]}", "{oops", "{'n':[]}", "{}", "{beyond", "{'n':[9]}");
    String steps =
        """
        - { explode: n, required: n }
        - select: { n: 6 / n }
        """;

    Preview preview = load(steps).preview(3, FOR_EVER);

    assertThat(preview.failure()).isNull();
    assertThat(preview.stages())
        .extracting(PreviewTest::summary)
        .containsExactly(
            "decode [[1, 0, 1, 2, 3], [], null] filtered [] failed [record.decode.failed]",
            "explode-1 [1, 0, 1, 2, 3] filtered [[]] failed [record.field.missing]",
            "select-2 [6, 6, 3, 2] filtered [] failed [record.expression.division_by_zero]",
            "small [2] filtered [6, 6, 3] failed []",
            "large [6, 6, 3] filtered [2] failed []");
  }

  @Test
  void showsTheDuplicatesThatAreDropped() {
    given("{'id':1,'n':1}", "{'id':1,'n':2}", "{'id':1,'n':1}", "{'id':2,'n':3}");

    Preview preview = load("- dedupe: { key: id }").preview(10, FOR_EVER);

    assertThat(summary(preview.stages().getLast()))
        .isEqualTo("dedupe-1 [1, 3] filtered [2, 1] failed []");
  }

  @Test
  void endsOnAnEndlessSourceAndTouchesNeitherSinkNorState() {
    rig.source.add(0, Collections.nCopies(1_000, "{}"));
    sink.failToDescribe(Errors.CONNECTION_FAILED.because("it is down"));

    Preview preview = load("- drop: a").preview(5, FOR_EVER);

    assertThat(preview.failure()).isNull();
    assertThat(preview.stages().getLast().records()).hasSize(5);
    assertThat(rig.recordType).isNull();
    assertThat(directory.toFile().list()).containsExactly("pipeline.yaml");
  }

  @Test
  void endsOnASourceThatGivesNothing() {
    Preview preview = load("- drop: a").preview(5, Duration.ofMillis(50));

    assertThat(preview.failure()).isNull();
    assertThat(preview.stages())
        .extracting(Preview.Stage::name)
        .containsExactly("decode", "drop-1");
  }

  @Test
  void endsOnASourceThatGivesOnlyUndecodablePayloads() {
    rig.source.add(0, Collections.nCopies(20, "{oops"));

    Preview preview = load("- drop: a").preview(5, FOR_EVER);

    assertThat(preview.failure()).isNull();
    assertThat(preview.stages().getFirst().failed()).hasSize(5);
  }

  @Test
  void reportsAStepThatCannotTakeTheSchema() {
    given(Type.Struct.of(Field.of("n", Type.INT64)), Row.of("n", 1L));

    assertThat(load("- select: a").preview(5, FOR_EVER).failure().descriptor())
        .isEqualTo(Errors.SCHEMA_MISMATCH);
  }

  private static String summary(Preview.Stage stage) {
    return "%s %s filtered %s failed %s"
        .formatted(
            stage.name(),
            values(stage.records()),
            values(stage.filtered()),
            stage.failed().stream().map(Preview.Failure::code).toList());
  }

  private static List<Object> values(List<Row> rows) {
    return rows.stream().map(row -> row.get("n")).toList();
  }
}
