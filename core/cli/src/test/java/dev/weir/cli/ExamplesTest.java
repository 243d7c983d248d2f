package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.ErrorFiles;
import dev.weir.RunningPipeline;
import dev.weir.api.type.Row;
import dev.weir.cli.Workspace.Result;
import dev.weir.steps.StepPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The pipelines in examples/ and in the docs. */
final class ExamplesTest {
  /** A URL, a host with its port, an absolute path, or a variable that may be one of them. */
  private static final String ADDRESS = "://|\\w:\\d{2,5}\\b|: [\"']?/|\\$\\{";

  /** The examples that need a server or a caller, which their page's test gives them. */
  private static final Set<String> RUN_WITH_A_PAGE =
      Set.of("error-triage", "microservice", "mirror", "mqtt", "rocketmq", "search", "webhook");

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
  @MethodSource("dev.weir.cli.DocumentedPipeline#all")
  void documentedPipelineIsValidAndIsRun(DocumentedPipeline documented) throws IOException {
    Path pipeline = documented.copyTo(workspace);

    workspace.weir("validate", pipeline).exits(0);

    if (!hasTest(documented.testName())) {
      assertThat(documented.yaml())
          .as("A pipeline that has an address needs a PageContract: %s", documented.testName())
          .doesNotContainPattern(ADDRESS);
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
    StepPipeline loaded = workspace.load(pipeline);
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

  private static boolean hasTest(String name) throws IOException {
    try (Stream<Path> tests = Files.list(Path.of("src/test/java/dev/weir/cli"))) {
      return tests.anyMatch(test -> test.getFileName().toString().equalsIgnoreCase(name + ".java"));
    }
  }

  static List<Path> examples() throws IOException {
    try (Stream<Path> files = Files.walk(Workspace.CHECKOUT.resolve("examples"))) {
      return files
          .filter(file -> file.toString().matches(".*\\.ya?ml"))
          .filter(file -> !Workspace.CHECKOUT.relativize(file).startsWith("examples/target"))
          // A Maven project of its own, which scripts/check-packages builds and runs.
          .filter(file -> !file.startsWith(Workspace.CHECKOUT.resolve("examples/connector")))
          .filter(file -> !RUN_WITH_A_PAGE.contains(file.getParent().getFileName().toString()))
          .toList();
    }
  }
}
