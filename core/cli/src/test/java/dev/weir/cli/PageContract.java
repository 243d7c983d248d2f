package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the pipelines of a page that needs more than a folder of files. A subclass is named for its
 * page: {@code KafkaPageIT} runs those of docs/kafka.md.
 */
abstract class PageContract {
  Workspace workspace;

  /** The pipeline file that is to be run. */
  Path file;

  /**
   * Makes what the pipeline needs, points it at the test's servers, runs it, and checks what has
   * arrived.
   */
  abstract void run(DocumentedPipeline pipeline) throws Exception;

  @TestFactory
  final Stream<DynamicTest> pipelinesOfThePageDeliver(@TempDir Path directory) throws IOException {
    List<DocumentedPipeline> pipelines =
        DocumentedPipeline.all().stream()
            .filter(pipeline -> pipeline.testName().equalsIgnoreCase(getClass().getSimpleName()))
            .toList();
    assertThat(pipelines).isNotEmpty();
    return pipelines.stream()
        .map(pipeline -> dynamicTest(pipeline.toString(), () -> runIn(directory, pipeline)));
  }

  /** Puts a real address in place of one that the page shows. */
  final void replace(String shown, String real) throws IOException {
    String yaml = Files.readString(file);
    assertThat(yaml).contains(shown);
    Files.writeString(file, yaml.replace(shown, real));
  }

  private void runIn(Path directory, DocumentedPipeline pipeline) throws Exception {
    workspace = new Workspace(directory.resolve("block-" + pipeline.number()));
    file = pipeline.copyTo(workspace);
    run(pipeline);
  }
}
