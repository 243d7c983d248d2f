package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher hides a training's failures, so only this test shows them. */
final class AotTrainingTest {
  @Test
  void trainingRunsEveryPipelineToItsEndAndReachesFusedCode(@TempDir Path directory)
      throws Exception {
    Process training =
        new Workspace(directory).start("-Xlog:class+load:file=classes", AotTraining.class);

    assertThat(training.waitFor()).isZero();
    assertThat(Files.readString(directory.resolve("output")))
        .containsPattern("csv-sqlite finished .* written 4,002, filtered 1, skipped 0, errors 4")
        .containsPattern("avro-clickhouse finished .* written 4,000, .* errors 0")
        .containsPattern("json-clickhouse finished .* written 4,000, .* errors 0")
        .contains("no session could be opened")
        .doesNotContain("retry");
    assertThat(directory.resolve("native").resolve(System.mapLibraryName("sqlitejdbc")))
        .isNotEmptyFile();
    assertThat(Files.readAllLines(directory.resolve("classes")))
        .map(line -> line.split(" ", 3)[1])
        .contains(
            "dev.weir.binding.fused.SchemaInput",
            "dev.weir.binding.fused.SchemalessInput",
            "org.postgresql.core.v3.CopyInImpl");
  }
}
