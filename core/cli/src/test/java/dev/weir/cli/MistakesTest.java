package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Workspace.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Slips in a pipeline file that must not pass in silence, or give a secret away. */
final class MistakesTest {
  private static final String SOURCE = "source: { file: { path: ../in.jsonl } }\n";

  private Workspace workspace;

  @BeforeEach
  void writeInput(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    workspace.write("in.jsonl", "{\"name\":\"a\"}\n");
    workspace.write("in.csv", "name\na\n");
  }

  @Test
  @Tag("no-silent-drop")
  void twoFilesOfOneNameDoNotShareACheckpoint() throws IOException {
    Path first = workspace.write("q1/pipeline.yaml", SOURCE + "sink: stdout");
    Path second = workspace.write("q2/pipeline.yaml", SOURCE + "sink: stdout");
    workspace.weir("run", first).exits(0);

    assertThat(workspace.weir("run", second).exits(78).err()).contains("Set pipeline.name");
    workspace.weir("run", second, "--from-start").exits(78);
    assertThat(workspace.weir("run", first).exits(0).out()).isEmpty();
    workspace.write("q2/pipeline.yaml", SOURCE + "sink: stdout\npipeline: { name: q2 }");
    assertThat(workspace.weir("run", second).exits(0).jsonLines()).hasSize(1);
  }

  @ParameterizedTest
  @Tag("safe-output")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jsonl | hunter2   | hmacSha256(${SEC}, name)
          csv   | hunter2   | hmacSha256(${SEC}, name)
          csv   | hunter2   | ${SEC}
          jsonl | x hunter2 | hmacSha256(${SEC}, name)
          """)
  void unquotedVariableInAnExpressionIsNotShown(String ending, String secret, String expression)
      throws IOException {
    workspace.environment.put("SEC", secret);
    String steps = "steps:\n  - set:\n      h: " + expression + "\nsink: stdout";
    Path file = workspace.write("q/p.yaml", SOURCE.replace("jsonl", ending) + steps);

    Result result = workspace.weir("run", file, "--verbose");

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains("'${VAR}'").doesNotContain("hunter2");
  }

  @Test
  void aFileKeepsItsCheckpointWhenWhatIsBehindItsLinkIsSwapped() throws IOException {
    Path link = workspace.directory.resolve("mount/pipeline.yaml");
    Files.createDirectories(link.getParent());
    Files.createSymbolicLink(link, workspace.write("v1/pipeline.yaml", SOURCE + "sink: stdout"));
    assertThat(workspace.weir("run", link).exits(0).jsonLines()).hasSize(1);

    Files.delete(link);
    Files.createSymbolicLink(link, workspace.write("v2/pipeline.yaml", SOURCE + "sink: stdout"));

    assertThat(workspace.weir("run", link).exits(0).out()).isEmpty();
  }

  @ParameterizedTest
  @Tag("safe-output")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          csv   | { drop: "${SEC}" }
          csv   | { select: ["${SEC}"] }
          csv   | { explode: { field: "${SEC}" } }
          csv   | { dedupe: { key: "${SEC}" } }
          csv   | { set: { b: name } }, { rename: { name: "${SEC}", b: "${SEC}" } }
          jsonl | { filter: "true", required: ["${SEC}"] }
          """)
  void variableInPlaceOfAFieldIsNotShown(String ending, String step) throws IOException {
    workspace.environment.put("SEC", "hunter2");
    String steps = "steps: [" + step + "]\nsink: stdout";
    Path file = workspace.write("q/p.yaml", SOURCE.replace("jsonl", ending) + steps);

    Result run = workspace.weir("run", file, "--verbose");
    Result preview = workspace.weir("preview", file);

    assertThat(run.exitCode()).isNotZero();
    assertThat(run.err() + preview.out() + preview.err())
        .contains("a variable names")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @Tag("safe-output")
  @ValueSource(
      strings = {
        "steps: [{ drop: email }]",
        "steps: [{ filter: email != '' }]",
        "format: { csv: { types: { email: text } } }"
      })
  void firstRecordOfAFileWithoutAHeaderIsNotSuggested(String section) throws IOException {
    workspace.write("in.csv", "Alice,email@example.org\nBob,bob@example.org\n");
    Path file =
        workspace.write("q/p.yaml", SOURCE.replace("jsonl", "csv") + section + "\nsink: stdout");

    assertThat(workspace.weir("run", file).exits(78).err())
        .contains("columns")
        .doesNotContain("Alice", "example.org");
  }

  @Test
  @Tag("safe-output")
  void firstRecordOfAFileWithoutAHeaderIsNotNamedByASink() throws IOException {
    String pipeline =
        SOURCE.replace("jsonl", "csv")
            + "sink: { jdbc: { url: 'jdbc:sqlite:out.db', table: people, create_table: %s } }";
    workspace.weir("run", workspace.write("q/p.yaml", pipeline.formatted(true))).exits(0);
    workspace.write("in.csv", "Alice,email@example.org\nBob,bob@example.org\n");
    Path file = workspace.write("q/p.yaml", pipeline.formatted(false));

    assertThat(workspace.weir("run", file).exits(78).err())
        .contains("set columns", "one of: name")
        .doesNotContain("Alice", "example.org");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          drop: password, notes          | [a, b]
          select: id, name               | [a, b]
          drop:                          | names no field
          drop: ${UNSET:-}               | names no field
          rename: { name: }              | names no field
          set: { day: 2026-10-12 }       | date('2026-01-31')
          filter: day != 2026-01-01      | date('2026-01-31')
          filter: name = 'a'             | Compare with ==
          set: { greeting: Hello World } | 'some text'
          dedupe: name                   | one of: key, max_keys
          """)
  void slipInAStepIsRefusedWithWhatToWrite(String step, String advice) throws IOException {
    assertThat(validate("sink: stdout\nsteps:\n  - " + step).exits(78).err())
        .contains("line: 4", advice);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "drop: ['last, first']",
        "set: { day: date('2026-10-12'), n: 2026 - 10 - 12 }",
        "{ filter: name == 'a', required: }"
      })
  void whatOnlyResemblesASlipRuns(String step) throws IOException {
    Path file = workspace.write("q/p.yaml", SOURCE + "sink: stdout\nsteps:\n  - " + step);

    assertThat(workspace.weir("run", file).exits(0).jsonLines()).hasSize(1);
  }

  @Test
  void foreignEndingNeedsAFormat() throws IOException {
    String sink = "sink: { file: { path: s.parquet%s } }";

    assertThat(validate(sink.formatted("")).exits(78).err())
        .contains("sink.file.path", "set format");
    validate(sink.formatted(", format: csv")).exits(0);
  }

  @Test
  void twoSinksCannotWriteOneFile() throws IOException {
    String sinks = "sinks: { a: { file: { path: a.jsonl } }, b: { file: { path: %s } } }";

    assertThat(validate(sinks.formatted("./a.jsonl")).exits(78).err())
        .contains("sinks.b", "same files");
    validate(sinks.formatted("b.jsonl")).exits(0);
  }

  private Result validate(String sinks) throws IOException {
    return workspace.weir("validate", workspace.write("q/p.yaml", SOURCE + sinks));
  }
}
