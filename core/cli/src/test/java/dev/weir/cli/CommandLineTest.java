package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Usage, and the commands that take no pipeline. */
final class CommandLineTest {
  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @ParameterizedTest
  @CsvSource({
    "valdate, Did you mean validate?",
    "run, FILE",
    "run a.yaml --form-start, Did you mean --from-start?",
    "run a.yaml --listen 9090, HOST:PORT",
    "run a.yaml --listen localhost:70000, HOST:PORT",
    "preview a.yaml -n 0, from 1 to",
    "help nothing, weir --help",
    "explain record.chek.failed, Did you mean record.check.failed?",
    "explain queue_saturated, Did you mean transport.admission.queue_saturated?"
  })
  void mistakeIsExit64WithAdvice(String line, String advice) {
    Workspace.Result result = workspace.weir((Object[]) line.split(" ", -1)).exits(64);

    assertThat(result.err()).startsWith("ERROR cli.usage.invalid").contains(advice);
    assertThat(result.out()).isEmpty();
  }

  @ParameterizedTest
  @Tag("safe-output")
  @CsvSource({
    "status --token hunter2, 64, there is no option --token",
    "serve . --password=hunter2, 64, there is no option --password",
    "stop orders hunter2, 64, too many arguments",
    "status --token-file TOKEN --url http://me:hunter2@127.0.0.1:1, 78, without a user",
    "status --token-file TOKEN --url http://127.0.0.1:99999/hunter2, 78, must be like"
  })
  void aSecretInTheWrongPlaceIsNotRepeated(String line, int exitCode, String reason)
      throws IOException {
    String words = line.replace("TOKEN", workspace.write("token", "hunter2").toString());

    assertThat(workspace.weir((Object[]) words.split(" ", -1)).exits(exitCode).err())
        .contains(reason)
        .doesNotContain("hunter2");
  }

  @Test
  void noCommandShowsTheCommands() {
    assertThat(workspace.weir().exits(64).err()).contains("run", "validate", "preview");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run",
        "validate",
        "preview",
        "explain",
        "init",
        "schema",
        "completion",
        "serve",
        "status",
        "start",
        "stop"
      })
  void helpHasExamples(String command) {
    assertThat(workspace.weir(command, "--help").exits(0).out())
        .containsSubsequence("Usage: weir " + command, "Examples:", "weir " + command);
  }

  @Test
  void versionAndCompletionArePrinted() {
    assertThat(workspace.weir("--version").exits(0).out()).startsWith("weir ");
    assertThat(workspace.weir("completion").exits(0).out()).contains("complete -F", "--from-start");
  }

  @Test
  void explainSaysWhatHappensAndWhatToDo() {
    assertThat(workspace.weir("explain", "transport.connection.failed").exits(0).out())
        .contains("The server is not available", "tries again", "Check that it is running", "69");
  }

  @Test
  void starterRuns() throws SQLException {
    workspace.weir("init", workspace.directory.resolve("demo")).exits(0);
    workspace.weir("run", workspace.directory.resolve("demo/pipeline.yaml")).exits(0);

    assertThat(workspace.query("demo/output.db", "SELECT total FROM items ORDER BY id"))
        .containsExactly("18.00", "20.80");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pipeline.yaml", "input.csv"})
  void initWritesNothingIfAFileIsInTheWay(String name) throws IOException {
    Path mine = workspace.write(name, "mine");

    workspace.weir("init", workspace.directory).exits(65);

    assertThat(mine).hasContent("mine");
    assertThat(workspace.files()).containsExactly(name);
  }

  @Test
  void schemaIsJsonAndKnowsEveryConnector() {
    String schema = workspace.weir("schema").exits(0).out();

    assertThat(Json.parser(JsonSettings.WIDEST).apply(schema)).containsKey("$schema");
    assertThat(schema).contains("\"kafka\"", "\"clickhouse\"", "\"jdbc\"", "\"csv\"", "\"dedupe\"");
  }
}
