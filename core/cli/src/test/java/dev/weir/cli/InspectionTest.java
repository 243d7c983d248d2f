package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import dev.weir.cli.Workspace.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that only look: validate and preview. */
final class InspectionTest {
  private static final String PIPELINE =
      """
      pipeline: { name: parts }
      source: { file: { path: in.csv } }
      format: { csv: { types: { id: int } } }
      steps:
        - { name: positive, check: id > 0 }
        - { name: not-two, filter: id != 2 }
      sink:
        jdbc: { url: "jdbc:sqlite:out.db", table: parts, create_table: true }
      """;

  private Workspace workspace;
  private Path pipeline;

  @BeforeEach
  void writePipeline(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    pipeline = workspace.write("pipeline.yaml", PIPELINE);
    workspace.write("in.csv", "id,name\n1,bolt\n2,nut\n-3,pin\nx,cog\n10,washer\n");
  }

  @Test
  void lookingMakesNothing() throws IOException {
    assertThat(workspace.weir("validate", pipeline).exits(0).out()).contains("is valid");
    assertThat(workspace.weir("validate", pipeline, "--connect").exits(0).out()).contains("ready");
    workspace.weir("preview", pipeline).exits(0);

    assertThat(workspace.files()).containsExactlyInAnyOrder("pipeline.yaml", "in.csv");
  }

  @Test
  void validateReportsEveryProblemWithItsLine() throws IOException {
    workspace.write(
        "pipeline.yaml",
        PIPELINE.replace("id > 0", "id >").replace("create_table", "create_tabel"));

    assertThat(workspace.weir("validate", pipeline).exits(78).err())
        .containsSubsequence("line: 5", "line: 8", "Did you mean create_table?", "2 problems.");
  }

  @Test
  void onlyConnectFindsAMissingInput() throws IOException {
    Files.delete(workspace.directory.resolve("in.csv"));

    workspace.weir("validate", pipeline).exits(0);
    workspace.weir("validate", pipeline, "--connect").exits(66);
    workspace.weir("preview", pipeline).exits(66);
  }

  @Test
  void connectSaysWhyAPipelineIsOnTheGeneralPath() throws IOException {
    assertThat(workspace.weir("validate", pipeline, "--connect").exits(0).out())
        .containsSubsequence("general path", "its sink takes whole rows");

    workspace.write("pipeline.yaml", PIPELINE.replaceFirst("jdbc: .*", "stdout: {}"));
    assertThat(workspace.weir("validate", pipeline, "--connect").exits(0).out())
        .doesNotContain("general path");
  }

  @Test
  void connectFindsAFieldThatTheInputLacks() throws IOException {
    workspace.write("pipeline.yaml", PIPELINE.replace("id != 2", "nmae != 'nut'"));

    assertThat(workspace.weir("validate", pipeline, "--connect").exits(78).err())
        .contains("line: 6", "Did you mean name?");
  }

  @Test
  void previewShowsWhatEachStepDid() {
    assertThat(workspace.weir("preview", pipeline).exits(0).out())
        .containsSubsequence(
            "decode: 4 records, 1 failed",
            "failed at line 5",
            "positive: 3 records, 1 failed",
            "failed at line 4: record.check.failed",
            """
            not-two: 2 records, 1 filtered
              id  name
              1   "bolt"
              10  "washer"
            """,
            "{\"id\":2,\"name\":\"nut\"}");
  }

  @Test
  void previewPrintsAnObjectForEachStage() {
    List<Row> stages = workspace.weir("preview", pipeline, "--json", "-n", 2).exits(0).jsonLines();

    assertThat(stages)
        .map(row -> row.get("stage"))
        .containsExactly("decode", "positive", "not-two");
    assertThat(stages.getLast())
        .containsEntry("records", List.of(Row.of("id", 1L, "name", "bolt")))
        .containsEntry("filtered", List.of(Row.of("id", 2L, "name", "nut")));
  }

  @Test
  @Tag("safe-output")
  void recordsCannotDriveTheTerminal() throws IOException {
    String hostile = "\033[2J\233" + Character.toString(0x202e) + "\r\nend";
    workspace.write("in.csv", "id,na\033me\n1,\"" + hostile + "\"\n\"" + hostile + "\",a\n");

    Result text = workspace.weir("preview", pipeline).exits(0);
    Result json = workspace.weir("preview", pipeline, "--json").exits(0);

    assertThat(text.out() + json.out()).matches("[ -~\n]*").doesNotContain("\nend");
    assertThat(json.lastJson())
        .containsEntry("records", List.of(Row.of("id", 1L, "na\033me", hostile)));
  }
}
