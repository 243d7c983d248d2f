package dev.weir.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ErrorFiles;
import dev.weir.RunningPipeline;
import dev.weir.cli.Workspace.Result;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class RunTest {
  private static final String PIPELINE =
      """
      pipeline: { name: numbers }
      source: { file: { path: in.jsonl } }
      format: { json: {} }
      steps:
        - { name: positive, check: n > 0 }
        - filter: n != 2
      sink: { stdout: {} }
      """;

  private Workspace workspace;
  private Path pipeline;
  private Path input;

  @BeforeEach
  void writePipeline(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    pipeline = workspace.write("pipeline.yaml", PIPELINE);
    input = workspace.write("in.jsonl", "{\"n\":1}\n{\"n\":2}\n{\"n\":-1,\"card\":\"private\"}\n");
  }

  @Test
  void standardOutputHoldsOnlyRecordsAndTheSummarySaysWhereErrorsAre() {
    Result result = workspace.weir("run", pipeline).exits(0);

    assertThat(result.out()).isEqualTo("{\"n\":1}\n");
    assertThat(result.err().lines().toList())
        .hasSize(3)
        .endsWith(
            "  positive: 1 error",
            "Error records: " + workspace.directory.resolve("data/numbers/errors/errors-*.jsonl"));
    assertThat(result.err()).contains("read 3, written 1, filtered 1, skipped 0, errors 1");
  }

  @Test
  void aJsonFileHoldsOneArrayUnlessAFormatIsGiven() throws IOException {
    String sinks =
        "sinks: { a: { file: { path: a.json } }, b: { file: { path: b.json, format: json } } }";
    workspace.write("pipeline.yaml", PIPELINE.replace("sink: { stdout: {} }", sinks));

    workspace.weir("run", pipeline).exits(0);

    assertThat(workspace.directory.resolve("a.json")).hasContent("[\n{\"n\":1}\n]\n");
    assertThat(workspace.directory.resolve("b.json")).hasContent("{\"n\":1}\n");
  }

  @Test
  void jsonSummaryIsTheLastLine() {
    Result result = workspace.weir("run", pipeline, "--json").exits(0);

    assertThat(result.jsonLines()).hasSize(2);
    assertThat(result.lastJson())
        .containsEntry("status", "finished")
        .containsEntry("read", 3L)
        .containsEntry("written", 1L)
        .containsEntry("filtered", 1L)
        .containsEntry("skipped", 0L)
        .containsEntry("errors", 1L);
  }

  @Test
  void jsonSummaryFollowsAFileThatCannotBeLoaded() throws IOException {
    workspace.write("pipeline.yaml", PIPELINE + "sinc: 1\n");

    assertThat(workspace.weir("run", pipeline, "--json").exits(78).lastJson())
        .containsEntry("status", "failed")
        .containsEntry("code", "core.configuration.invalid");
  }

  @Test
  void laterRunsReadOnlyWhatIsNewAndSayWhenNothingIs() throws IOException {
    workspace.weir("run", pipeline).exits(0);
    Result second = workspace.weir("run", pipeline).exits(0);
    Files.writeString(input, "{\"n\":4}\n", WRITE, APPEND);
    Result third = workspace.weir("run", pipeline).exits(0);

    assertThat(second.out()).isEmpty();
    assertThat(second.err()).contains("Nothing new", "checkpoint", "--from-start");
    assertThat(third.out()).isEqualTo("{\"n\":4}\n");
    assertThat(third.err()).doesNotContain("--from-start");
  }

  @Test
  void fromStartReadsAgainAndKeepsErrorRecords() {
    workspace.weir("run", pipeline).exits(0);

    assertThat(workspace.weir("run", pipeline, "--from-start").exits(0).out())
        .isEqualTo("{\"n\":1}\n");
    try (var errors = ErrorFiles.of(workspace.directory.resolve("data"), "numbers").read()) {
      assertThat(errors).hasSize(2);
    }
  }

  @Test
  void fromStartLeavesTheCheckpointOfARunningPipelineAlone() throws IOException {
    workspace.weir("run", pipeline).exits(0);
    Path following =
        workspace.write("follow.yaml", PIPELINE.replace("in.jsonl", "in.jsonl, follow: true"));
    Defaults defaults = Defaults.STANDARD.withDataDirectory(workspace.directory.resolve("data"));

    try (RunningPipeline _ = StepPipeline.load(following, defaults).pipeline().start()) {
      assertThat(workspace.weir("run", pipeline, "--from-start").exits(65).err())
          .startsWith("ERROR core.state.locked");
    }

    assertThat(workspace.weir("run", pipeline).exits(0).out()).isEmpty();
  }

  @Test
  void fromStartSaysHowToReadATopicAgain() throws IOException {
    workspace.write(
        "pipeline.yaml",
        PIPELINE.replace(
            "file: { path: in.jsonl }",
            "kafka: { brokers: '127.0.0.1:9092', topics: [numbers], group: readers }"));

    assertThat(workspace.weir("run", pipeline, "--from-start").exits(64).err())
        .contains("source.kafka.group");
  }

  @Test
  void missingInputIsExit66() throws IOException {
    Files.delete(input);

    assertThat(workspace.weir("run", pipeline).exits(66).err())
        .startsWith("ERROR route.topic.not_found")
        .containsOnlyOnce("ERROR");
  }

  @Test
  @Tag("safe-output")
  void verboseFailureShowsNoRecord() throws IOException {
    workspace.write(
        "pipeline.yaml",
        PIPELINE.replace("filter: n != 2", "cast: { card: int }").replace("n > 0", "n != 0")
            + "errors: { default_policy: fail }\n");

    assertThat(workspace.weir("run", pipeline, "--verbose").exits(65).err())
        .contains("ERROR record.value.invalid", "<redacted>", "positive: passed")
        .doesNotContain("private");
  }

  @Test
  void verboseSaysWhyTheRunWasNotFused() throws IOException {
    assertThat(workspace.weir("run", pipeline, "-v").exits(0).err()).doesNotContain("general path");

    workspace.write("pipeline.yaml", PIPELINE.replace("steps:", "steps:\n  - dedupe: { key: n }"));

    assertThat(workspace.weir("run", pipeline, "--from-start", "-v").exits(0).err())
        .containsPattern("It ran on the general path.*dedupe");
    assertThat(workspace.weir("run", pipeline, "--from-start").exits(0).err())
        .doesNotContain("general path");
  }

  @Test
  void listenSaysWhichPortItTook() {
    assertThat(workspace.weir("run", pipeline, "--listen", "127.0.0.1:0").exits(0).err())
        .containsPattern("http://127.0.0.1:[1-9]");
  }

  @Test
  void finiteJobGivesUpAfterThreeRecoveriesAndShowsEach() throws Exception {
    workspace.write(
        "pipeline.yaml",
        PIPELINE.replace(
                "stdout: {}", "jdbc: { url: 'jdbc:sqlite:out.db?busy_timeout=1', table: numbers }")
            + "retry: { max_attempts: 1 }\nrecovery: { min_delay: 200ms }\n");
    workspace.isInteractive = true;

    try (Connection other =
            DriverManager.getConnection("jdbc:sqlite:" + workspace.directory.resolve("out.db"));
        Statement statement = other.createStatement()) {
      statement.execute("CREATE TABLE numbers (n INTEGER)");
      statement.execute("BEGIN EXCLUSIVE");
      Result result = workspace.weir("run", pipeline, "--json").exits(75);

      assertThat(result.lastJson()).containsEntry("status", "degraded");
      assertThat(result.out()).doesNotContain("\033");
      assertThat(result.err())
          .contains("WARNING numbers: retry 3 ", "numbers recovering (storage.database.locked)")
          .doesNotContain("retry 4 ");
    }
  }
}
