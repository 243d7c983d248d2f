package dev.weir.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fields' names on their way into a table, and into messages. */
final class NamesTest {
  private static final String KEYED =
      "url: 'jdbc:sqlite:out.db', table: t, create_table: true, key: [id]";

  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @Test
  void keysThatDifferInCaseNeverShareACreatedColumn() throws IOException, SQLException {
    Path file = pipeline("in/*.jsonl", KEYED, "");
    workspace.write(
        "in/1.jsonl",
        """
        {"id":1,"e":"trade"}
        {"id":2,"E":1700}
        {"_id":1,"e":"x"}
        """);
    workspace.weir("run", file);
    workspace.write("in/2.jsonl", "{\"id\":1,\"E\":1800}\n{\"id\":3,\"e\":\"depth\"}\n");
    workspace.weir("run", file);
    workspace.weir("errors", "replay", file, "--overwrite");

    assertThat(rows("id || '|' || e")).containsExactly("1|trade", "3|depth");
    assertThat(workspace.weir("errors", "list", file, "--json").jsonLines())
        .map(Object::toString)
        .hasSize(3)
        .filteredOn(error -> error.contains("E and e"))
        .hasSize(2);
  }

  @Test
  void keysOfTheSameWordsShareOne() throws IOException, SQLException {
    Path file = pipeline("in.jsonl", KEYED, "");
    workspace.write("in.jsonl", "{\"id\":1,\"unit_price\":2}\n{\"id\":2,\"unitPrice\":3}\n");

    workspace.weir("run", file).exits(0);

    assertThat(rows("unit_price")).containsExactly("2", "3");
  }

  @Test
  void filesWhoseHeadersAreRespelledFillTheSameColumns() throws IOException, SQLException {
    Path file = pipeline("in/*.csv", KEYED, "");
    workspace.write("in/1.csv", "id,name,x\n1,ann,a\n");
    workspace.weir("run", file).exits(0);
    workspace.write("in/2.csv", "ID,Name,X\n2,bob,b\n");
    workspace.weir("run", file).exits(0);

    assertThat(rows("name || x")).containsExactly("anna", "bobb");
  }

  @Tag("safe-output")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":2,\"someone@example.org\":1}",
        "{\"id\":2,\"name\":{\"someone@example.org\":\"\\ud83d\"}}"
      })
  void keyThatIsDataStaysOutOfStandardErrorAndTheHistory(String record)
      throws IOException, SQLException {
    createTable();
    workspace.write("in.jsonl", record + "\n");
    Path file =
        pipeline(
            "in.jsonl", "url: 'jdbc:sqlite:out.db', table: t", "errors: { default_policy: fail }");

    assertWithheld(workspace.weir("run", file, "--verbose").exits(65));
    assertThat(rows("name")).containsExactly("ann");
  }

  @Test
  @Tag("safe-output")
  void cellsTakenForNamesAreWithheldBesideAFieldThatHasAColumn() throws IOException {
    createTable();
    workspace.write("in.csv", "someone,else\nann,bob\n");
    Path file =
        pipeline("in.csv", "url: 'jdbc:sqlite:out.db', table: t", "steps: [set: { id: 2 }]");

    assertWithheld(workspace.weir("run", file, "--verbose").exits(78));
  }

  @Test
  void everNewLongKeysBecomeErrorRecordsAtTheTablesLimit() throws IOException, SQLException {
    String record = "{\"id\":%1$d,\"%1$d" + "€".repeat(33_000) + "\":1}\n";
    workspace.write(
        "in.jsonl",
        IntStream.range(0, 30).mapToObj(record::formatted).collect(joining()) + "{\"id\":99}\n");
    Path file = pipeline("in.jsonl", KEYED, "");

    assertThat(workspace.weir("run", file).err()).contains("finished", "errors 27");
    assertThat(rows("id")).containsExactly("0", "1", "2", "99");
  }

  @Test
  void tableNamedLikeATemplateIsRefused() throws IOException {
    workspace.write("in.jsonl", "{\"id\":1}\n");
    Path file = pipeline("in.jsonl", KEYED.replace("table: t,", "table: 'ev_{{type}}',"), "");

    assertThat(workspace.weir("validate", file).exits(78).err())
        .contains("table", "template", "when");
  }

  @Test
  void garbledNoteOfTheOwnerSaysHowToGoOn() throws IOException {
    workspace.write("in.jsonl", "{\"id\":1}\n");
    Path file = pipeline("in.jsonl", KEYED, "");
    workspace.weir("run", file).exits(0);
    Path note = workspace.directory.resolve("data/names/pipeline-file");
    Files.write(note, new byte[] {(byte) 0xFF, 0, 1, (byte) 0xC3});

    assertThat(workspace.weir("run", file).exits(65).err())
        .contains("storage.state.corrupted", "pipeline-file", "delete the note");
    Files.delete(note);
    assertThat(workspace.weir("run", file).exits(0).err()).contains("Nothing new to read");
  }

  private void createTable() throws IOException {
    workspace.write("first.jsonl", "{\"id\":1,\"name\":\"ann\"}\n");
    workspace.weir("run", pipeline("first.jsonl", KEYED, "pipeline: { name: first }")).exits(0);
  }

  private void assertWithheld(Workspace.Result result) throws IOException {
    String history = Files.readString(workspace.directory.resolve("data/names/history.jsonl"));
    assertThat(result.err() + history).contains("failed").doesNotContainIgnoringCase("someone");
  }

  private Path pipeline(String path, String table, String more) throws IOException {
    return workspace.write(
        "names.yaml",
        """
        source: { file: { path: '%s' } }
        sink: { jdbc: { %s } }
        %s
        """
            .formatted(path, table, more));
  }

  private List<String> rows(String expression) throws SQLException {
    return workspace.query("out.db", "SELECT " + expression + " FROM t ORDER BY id");
  }
}
