package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.weir.ErrorFiles;
import dev.weir.RunningPipeline;
import dev.weir.api.type.Row;
import dev.weir.cli.Workspace.Result;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The pipelines in examples/ and in the docs. */
final class ExamplesTest {
  /** Has a folder for each page, with the files that its pipelines read. */
  private static final Path INPUTS = Path.of("src/test/resources/page-inputs");

  private static final Pattern BLOCK = Pattern.compile("(?ms)^```yaml\n(.*?)^```");
  private static final Pattern WHOLE_PIPELINE = Pattern.compile("(?m)^pipeline:");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Z_]+)}");

  /** A server, an absolute path, or standard input. */
  private static final Pattern NEEDS_MORE_THAN_A_FOLDER =
      Pattern.compile("kafka:|clickhouse:|postgresql:|: [\"']?/|path: [\"']-|stdin:");

  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @ParameterizedTest
  @MethodSource("examples")
  void exampleRuns(Path example) throws IOException {
    workspace.copy(example.getParent());

    assertWrites(workspace.directory.resolve(example.getFileName()));
  }

  @ParameterizedTest
  @MethodSource("documentedPipelines")
  void documentedPipelineIsValidAndRunsWhereItCan(String page, String yaml) throws IOException {
    Path pipeline = workspace.write("pipeline.yaml", yaml);
    VARIABLE
        .matcher(yaml)
        .results()
        .map(variable -> variable.group(1))
        .forEach(name -> workspace.environment.put(name, valueOf(name)));
    boolean hasInput = Files.isDirectory(INPUTS.resolve(page));
    if (hasInput) {
      workspace.copy(INPUTS.resolve(page));
    }

    workspace.weir("validate", pipeline).exits(0);
    if (hasInput && !NEEDS_MORE_THAN_A_FOLDER.matcher(yaml).find()) {
      assertWrites(pipeline);
    }
  }

  @Test
  void quickstartKeepsItsBadRowsAndDuplicatesNothing() throws IOException, SQLException {
    workspace.copy(Workspace.CHECKOUT.resolve("examples/quickstart"));
    Path pipeline = workspace.directory.resolve("pipeline.yaml");

    Result first = workspace.weir("run", pipeline).exits(0);
    try (var errors = ErrorFiles.of(workspace.directory.resolve("data"), "quickstart").read()) {
      assertThat(errors.map(error -> error.position().line() + " " + error.code()))
          .containsExactly(
              "10 record.value.invalid",
              "17 record.check.failed",
              "25 record.field.missing",
              "37 record.decode.failed");
    }
    Result second = workspace.weir("run", pipeline).exits(0);
    workspace.weir("run", pipeline, "--from-start").exits(0);

    assertThat(first.err()).contains("read 40, written 33, filtered 3, skipped 0, errors 4");
    assertThat(second.err()).contains("read 0, written 0", "Nothing new");
    assertThat(workspace.query("orders.db", "SELECT count(*) FROM orders")).containsExactly("33");
    assertThat(
            workspace.query(
                "orders.db",
                "SELECT country || ' ' || postcode || ' ' || total FROM orders"
                    + " WHERE order_id = 1005"))
        .containsExactly("DE 10115 42.45");
  }

  private void assertWrites(Path pipeline) {
    Defaults defaults =
        Defaults.STANDARD
            .withVariables(workspace.environment)
            .withDataDirectory(workspace.directory.resolve("data"));
    StepPipeline loaded = StepPipeline.load(pipeline, defaults);
    if (!loaded.file().source().isFinite()) {
      try (RunningPipeline running = loaded.pipeline().start()) {
        await().atMost(Duration.ofMinutes(1)).until(() -> running.counts().written() > 0);
      }
      return;
    }
    Row summary = workspace.weir("run", pipeline, "--json").exits(0).lastJson();

    assertThat(summary).containsEntry("status", "finished");
    assertThat((Long) summary.get("written")).isPositive();
  }

  private static String valueOf(String variable) {
    return variable.endsWith("URL") ? "http://localhost:8080" : "localhost:9092";
  }

  static List<Path> examples() throws IOException {
    try (Stream<Path> files = Files.walk(Workspace.CHECKOUT.resolve("examples"))) {
      return files
          .filter(file -> file.toString().matches(".*\\.ya?ml"))
          .filter(file -> !Workspace.CHECKOUT.relativize(file).startsWith("examples/target"))
          .toList();
    }
  }

  static List<Arguments> documentedPipelines() throws IOException {
    List<Arguments> pipelines = new ArrayList<>();
    try (Stream<Path> top = Files.list(Workspace.CHECKOUT);
        Stream<Path> docs = Files.walk(Workspace.CHECKOUT.resolve("docs"))) {
      for (Path page : Stream.concat(top, docs).filter(ExamplesTest::isPage).toList()) {
        String name = page.getFileName().toString().replace(".md", "");
        Matcher block = BLOCK.matcher(Files.readString(page));
        for (int number = 1; block.find(); number++) {
          if (WHOLE_PIPELINE.matcher(block.group(1)).find()) {
            pipelines.add(argumentSet(name + ", block " + number, name, block.group(1)));
          }
        }
      }
    }
    return pipelines;
  }

  private static boolean isPage(Path file) {
    return file.toString().endsWith(".md");
  }
}
