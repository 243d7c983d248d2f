package dev.weir.acceptance.fusion;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Pipeline;
import dev.weir.PipelineInternals;
import dev.weir.api.report.Status;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a pipeline is on the fused path, and how often it is compiled. */
final class FusionTest {
  private static final String JSON = "format: json\nsink: recording\n";
  private static final Field ID = Field.of("id", Type.INT64);
  private static final Field NOTE = Field.of("note", Type.TEXT).orAbsent();

  /** Makes the warm-up about 130 messages long, and the wait for the next compilation 520. */
  private static final String PADDING = "\"padding\": \"" + "x".repeat(1_000) + '"';

  @TempDir Path directory;
  private RecordingSink sink = sinkOf(List.of(ID, NOTE));

  @Test
  void smallJobCompilesNothing() throws IOException {
    PipelineRun run = run(JSON, 100, FusionTest::padded);

    assertThat(run.compilations()).isZero();
    assertThat(sink.rows()).hasSize(100);
  }

  @Test
  void newKeyLeadsToOneMoreCompilationAndBackToTheFusedPath() throws IOException {
    PipelineRun run = run(JSON, 5_000, id -> id < 500 ? padded(id) : padded(id, "note"));

    assertThat(run.compilations()).isEqualTo(2);
    assertThat(run.fusedPayloads()).isGreaterThan(4_000);
    assertThat(sink.rows()).filteredOn(row -> row.containsKey("note")).hasSize(4_500);
  }

  @Test
  void endlessUnknownKeysStayOnTheFusedPath() throws IOException {
    PipelineRun run = run(JSON, 5_000, id -> padded(id, "key" + id));

    assertThat(run.compilations()).isEqualTo(1);
    assertThat(run.fusedPayloads()).isGreaterThan(4_800);
  }

  @Test
  void keyThatKeepsChangingItsSpellingIsCompiledEverMoreRarely() throws IOException {
    PipelineRun run = run(JSON, 10_000, id -> padded(id, id % 2 == 0 ? "note" : "NOTE"));

    assertThat(run.compilations()).isBetween(1L, 4L);
    assertThat(sink.rows()).filteredOn(row -> row.containsKey("note")).hasSize(10_000);
  }

  @Test
  void oldAndNewNameOfOneFieldStayOnTheFusedPath() throws IOException {
    String file = JSON + "steps: [rename: { remark: note }]";

    PipelineRun run = run(file, 2_000, id -> padded(id, id % 2 == 0 ? "note" : "remark"));

    assertThat(run.fusedPayloads()).isGreaterThan(1_800);
    assertThat(sink.rows()).filteredOn(row -> row.containsKey("note")).hasSize(2_000);
  }

  @Test
  void newColumnLeadsToOneMoreCompilationAndBackToTheFusedPath() throws IOException {
    Field padding = Field.of("padding", Type.TEXT);
    sink = new RecordingSink(new RecordingTable(Type.Struct.of(ID, padding), false), _ -> false);
    sink.alterAfterFirstLook(new RecordingTable(Type.Struct.of(ID, padding, NOTE), false));

    PipelineRun run = run(JSON, 2_000, id -> id < 500 ? padded(id) : padded(id, "note"));

    assertThat(run.compilations()).isEqualTo(2);
    assertThat(run.fusedPayloads()).isGreaterThan(1_700);
    assertThat(sink.rows()).filteredOn(row -> row.containsKey("note")).hasSize(1_500);
  }

  @ParameterizedTest
  @CsvSource({
    "json, 500, true",
    "csv, 500, true",
    "json, 3000, false",
    "csv, 3000, false",
    "csv, 5000, false"
  })
  void tableOfAnyWidthGetsItsRows(String format, int width, boolean isFused) throws IOException {
    sink = sinkOf(IntStream.range(0, width).mapToObj(i -> Field.of("c" + i, Type.INT32)).toList());
    String message =
        format.equals("json")
            ? "{" + repeat(width, "\"c#\": #") + "}"
            : repeat(width, "c#") + "\n" + repeat(width, "#");

    PipelineRun run = run("format: " + format + "\nsink: recording", 60, _ -> message);

    assertThat(run.fusedPayloads() > 0).isEqualTo(isFused);
    assertThat(sink.rows()).hasSize(60).allMatch(row -> row.get("c499").equals(499L));
  }

  @ParameterizedTest
  @CsvSource({"20, true", "100, true", "900, false"})
  void stepListOfAnyLengthRuns(int length, boolean isFused) throws IOException {
    String steps = "steps: [" + repeat(length, "{ set: { id: id * 1 + 1 } }") + "]";

    PipelineRun run = run(JSON + steps, 200, _ -> padded(0));

    assertThat(run.fusedPayloads() > 0).isEqualTo(isFused);
    assertThat(sink.rows()).hasSize(200).containsOnly(Row.of("id", (long) length));
  }

  @Test
  void expressionMayReadMoreComputedFieldsThanAMethodHasParameters() throws IOException {
    String steps =
        "steps: [{ set: { %s } }, { set: { id: \"size([%s])\" } }]"
            .formatted(repeat(70, "c#: meta.position.offset"), repeat(70, "c#"));

    run(JSON + steps, 300, FusionTest::padded);

    assertThat(sink.rows()).hasSize(300).containsOnly(Row.of("id", 70L));
  }

  @ParameterizedTest
  @CsvSource({"'[0]', true", "'[0, 1]', false"})
  void fusedPayloadEndsASinksRunOfErrorsOnlyIfItGivesARow(String ids, boolean stops)
      throws IOException {
    String sections =
        JSON + "steps: [{ explode: id }, { filter: id > 0 }]\nerrors: { limit: { in_a_row: 5 } }";
    // After the warm-up, every other payload has a row that no column can take.
    IntFunction<String> messages =
        i -> "{\"id\": %s, %s}".formatted(i > 300 && i % 2 == 0 ? "[0.5]" : ids, PADDING);

    PipelineRun run = PipelineRun.of(load(sections, 330, messages), "");

    assertThat(run.fusedPayloads()).isGreaterThan(150);
    assertThat(run.report().status()).isEqualTo(stops ? Status.FAILED : Status.FINISHED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sink: recording                          | { filter: id > 0 }               |
          sink: recording                          | { dedupe: { key: id } }          | dedupe-1 is a dedupe
          sink: recording                          | { filter: size(record) > 1 }     | filter-1 uses the record as a whole
          sinks: { a: recording, b: recording }    | { filter: id > 0 }               | several sinks
          sinks: { a: { recording: , when: id > 1 } } | { filter: id > 0 }            | a sink with a condition
          """)
  void checkSaysWhyAPipelineIsOnTheGeneralPath(String sinks, String step, String reason)
      throws IOException {
    List<String> reasons =
        reasonsOf(load("format: json\nsteps: [" + step + "]\n" + sinks, 1, FusionTest::padded));

    assertThat(reasons).hasSize(reason == null ? 0 : 1).allMatch(each -> each.contains(reason));
  }

  @Test
  void checkSaysThatASinkOfWholeRowsOrOfShardsIsOnTheGeneralPath() throws IOException {
    ScriptedSink rows = new ScriptedSink().columns(ID);
    MemorySource source = MemorySource.of();

    assertThat(reasonsOf(PipelineRun.load(directory, JSON, source, rows)))
        .containsExactly("its sink takes whole rows, not typed columns");
    assertThat(reasonsOf(PipelineRun.load(directory, JSON, source, rows.shards(2, 1, "id"))))
        .containsExactly("its sink chooses a shard for each row");
  }

  private static List<String> reasonsOf(Pipeline<Row> pipeline) {
    List<String> reasons = new ArrayList<>();
    assertThat(PipelineInternals.check(pipeline, reasons::add).failure()).isNull();
    return reasons;
  }

  private PipelineRun run(String sections, int count, IntFunction<String> message)
      throws IOException {
    PipelineRun run = PipelineRun.of(load(sections, count, message), "");
    assertThat(run.report().failure()).isNull();
    assertThat(run.errors()).isEmpty();
    return run;
  }

  private Pipeline<Row> load(String sections, int count, IntFunction<String> message)
      throws IOException {
    MemorySource source =
        MemorySource.of(IntStream.range(0, count).mapToObj(message).toArray(String[]::new));
    return PipelineRun.load(directory, sections, source, sink);
  }

  private static RecordingSink sinkOf(List<Field> columns) {
    return new RecordingSink(new RecordingTable(new Type.Struct(columns, false), true), _ -> false);
  }

  private static String padded(int id) {
    return "{\"id\": %d, %s}".formatted(id, PADDING);
  }

  private static String padded(int id, String key) {
    return "{\"id\": %d, %s, \"%s\": \"a\"}".formatted(id, PADDING, key);
  }

  /** Copies of a text with commas between them, each with its index in place of {@code #}. */
  private static String repeat(int times, String text) {
    return IntStream.range(0, times).mapToObj(i -> text.replace("#", "" + i)).collect(joining(","));
  }
}
