package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Workspace.Result;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps that name a field which the input has only sometimes, or never. */
final class StepFieldsTest {
  private static final String NARROW = "id,note\n1,a\n";
  private static final String WIDE = "id,note,discount\n2,b,5\n";

  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @Test
  void previewValidateAndSummaryNameAFieldThatNoRecordHad() throws IOException {
    workspace.write("in.jsonl", "{\"status\":\"test\"}\n");
    Path file = pipeline("in.jsonl", "{ filter: stauts != 'test' }, { set: { channel: web } }");
    String[] notes = {
      "filter-1 looks for stauts, which no record had. Did you mean status?",
      "set-2 looks for web, which no record had. If it is text, write 'web'"
    };

    assertThat(workspace.weir("preview", file).exits(0).out()).contains(notes);
    assertThat(workspace.weir("validate", file, "--connect").exits(0).err()).contains(notes);
    Result run = workspace.weir("run", file, "--json").exits(0);
    assertThat(run.err()).contains(notes);
    assertThat(run.lastJson().get("unseen_fields")).asString().contains("nearest=status");
  }

  @Test
  void validateRefusesAPathInDrop() throws IOException {
    workspace.write("in.jsonl", "{\"a\":{\"b\":1}}\n{\"c\":2}\n");

    Result result =
        workspace.weir("validate", pipeline("in.jsonl", "{ drop: [a.b] }"), "--connect");

    assertThat(result.exits(78).err()).contains("only a top-level field", "line: 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          { set: { d: "has(record.discount) ? int(discount) : 0" } }, { select: [d] } | {d=0} | {d=5}
          { select: { d: "discount == null ? 0 : int(discount)" } } | {d=0}  | {d=5}
          { drop: [note, discount] }                                | {id=1} | {id=2}
          { rename: { discount: d } }, { select: [id, d] }          | {id=1} | {id=2, d=5}
          { cast: { discount: int } }, { drop: note }               | {id=1} | {id=2, discount=5}
          """)
  void columnThatOnlySomeFilesHaveIsAbsentFromTheOthers(String steps, String narrow, String wide)
      throws IOException {
    workspace.write("1.csv", NARROW);
    workspace.write("2.csv", WIDE);
    workspace.write("3.csv", NARROW);
    Path file = pipeline("*.csv", steps);

    assertThat(workspace.weir("validate", file, "--connect").exits(0).err()).isEmpty();
    assertThat(workspace.weir("run", file).exits(0).jsonLines())
        .extracting(Object::toString)
        .containsExactly(narrow, wide, narrow);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ filter: \"!has(record.discount) || discount != ''\" }",
        "{ filter: \"!('discount' in record) || discount != ''\" }",
        "{ drop: discount }",
        "{ rename: { discount: rebate } }",
        "{ drop: notes, optional: notes }",
        "{ cast: { discount: int }, optional: discount }, { select: [id, note, discount] }"
      })
  void columnThatNoFileHasYetMayBeTestedDroppedRenamedOrOptional(String steps) throws IOException {
    workspace.write("1.csv", NARROW);

    assertThat(workspace.weir("run", pipeline("*.csv", steps)).exits(0).jsonLines())
        .hasToString("[{id=1, note=a}]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ cast: { discount: int } }, { select: [discount] }",
        "{ select: { discount: int(Discount) } }",
        "{ rename: { discount: d } }, { select: { discount: int(d) } }"
      })
  void columnThatOneStepTestsForMayBeAbsentInTheOthers(String steps) throws IOException {
    workspace.write("1.csv", NARROW);
    workspace.write("2.csv", "id,discount\n2,5\n");
    Path file = pipeline("*.csv", "{ filter: has(record.discount) }, " + steps);

    assertThat(workspace.weir("run", file).exits(0).jsonLines()).hasToString("[{discount=5}]");
  }

  @Test
  void refusalNamesTheFirstFileIfOthersDiffer() throws IOException {
    workspace.write("1.csv", "id,note,rebate\n3,c,7\n");
    workspace.write("2.csv", WIDE);

    Result run = workspace.weir("run", pipeline("*.csv", "{ select: [id, discount] }"));

    assertThat(run.exits(78).err()).contains("1.csv");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ drop: notes }",
        "{ rename: { ntoe: n } }",
        "{ select: [discount] }",
        "{ filter: \"has(parseJson(note).discount) && discount != ''\" }"
      })
  void likelyMistakeIsStillRefusedBeforeDataMoves(String step) throws IOException {
    workspace.write("1.csv", NARROW);

    Result run = workspace.weir("run", pipeline("*.csv", step)).exits(78);

    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("If only some inputs have it");
  }

  @Test
  void fileInWhichAColumnMayHaveBeenRenamedIsRefused() throws IOException {
    workspace.write("1.csv", WIDE);
    workspace.write("2.csv", "id,note,rebate\n3,c,7\n");
    Path file = pipeline("*.csv", "{ select: [id, discount] }");

    assertThat(workspace.weir("validate", file, "--connect").exits(78).err()).contains("2.csv");
    assertThat(workspace.weir("run", file).exits(78).err()).contains("discount", "optional");
  }

  @Test
  void createdTableHasTheColumnsOfEveryFile() throws IOException, SQLException {
    workspace.write("1.csv", NARROW);
    workspace.write("2.csv", "id,discount\n2,5\n");
    String sink = "{ jdbc: { url: 'jdbc:sqlite:o.db', table: t, create_table: true } }";

    workspace.weir("run", pipeline("*.csv", "{ cast: { id: int } }", sink)).exits(0);

    assertThat(workspace.query("o.db", "SELECT concat(id, note, discount) FROM t ORDER BY id"))
        .containsExactly("1a", "25");
  }

  @Test
  void namedSinkWithoutAConditionIsCheckedAgainstTheSteps() throws IOException {
    workspace.write("1.csv", NARROW);
    String creating = "{ jdbc: { url: 'jdbc:sqlite:o.db', table: t, create_table: true } }";
    workspace.weir("run", pipeline("1.csv", "", creating)).exits(0);
    Path file =
        workspace.write(
            "p.yaml",
            """
            source: { file: { path: 1.csv } }
            steps: [{ rename: { note: remark } }]
            sinks: { out: { jdbc: { url: 'jdbc:sqlite:o.db', table: t } } }
            """);

    assertThat(workspace.weir("validate", file, "--connect").exits(78).err()).contains("sink: out");
  }

  @Test
  void everNewKeysThatOutweighTheHeapPassThroughTheSteps() throws Exception {
    String filler = "k".repeat(40_000);
    try (Writer out = Files.newBufferedWriter(workspace.directory.resolve("in.jsonl"))) {
      for (int i = 0; i < 1_500; i++) {
        out.write("{\"id\":%d,\"x\":[1],\"%d%s\":1}\n".formatted(i, i, filler));
      }
    }
    pipeline(
        "in.jsonl",
        """
        { set: { a: id + 1, b: absent } }, { drop: b }, { rename: { a: c } }, { explode: x },
          { cast: { c: text }, required: c }, { dedupe: { key: c } }, { select: [c] }""");

    Process weir = workspace.start("-Xmx48m", Weir.class, "run", "p.yaml");
    try {
      assertThat(weir.waitFor(Duration.ofMinutes(2))).isTrue();
    } finally {
      weir.destroyForcibly();
    }

    assertThat(workspace.directory.resolve("output")).content().contains("written 1,500");
  }

  private Path pipeline(String path, String steps) throws IOException {
    return pipeline(path, steps, "stdout");
  }

  private Path pipeline(String path, String steps, String sink) throws IOException {
    return workspace.write(
        "p.yaml",
        "source: { file: { path: '%s' } }\nsteps: [%s]\nsink: %s".formatted(path, steps, sink));
  }
}
