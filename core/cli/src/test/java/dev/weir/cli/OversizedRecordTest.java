package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("exact-values")
final class OversizedRecordTest {
  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "json | {\"s\":\"a\"}~{\"s\":\"%s\"}~",
        "json | [{\"s\":\"a\"},~{\"s\":\"%s\"}]",
        "json | {~\"s\":\"a\"}~{~\"s\":\"%s\"}",
        "csv  | s,n~a,1~\"%s\",2~",
        "text | a~%s~"
      })
  void itIsReplayedWholeOnceTheLimitIsRaised(String format, String content) throws IOException {
    String text = "x".repeat(3_000);
    Path input = workspace.write("in", content.replace('~', '\n').formatted(text));
    assertThat(workspace.weir("run", define("file: { path: in }", format, "2KiB")).exits(0).err())
        .contains("written 1,", "errors 1");
    Files.delete(input);

    Path raised = define("file: { path: in }", format, "4KiB");

    assertThat(workspace.weir("errors", "replay", raised).exits(0).jsonLines())
        .singleElement()
        .matches(row -> row.containsValue(text));
  }

  @Test
  @Tag("bounded-memory")
  void theLargestFromStandardInputAreKeptAndReplayedInASmallHeap() throws Exception {
    String line = "{\"s\":\"" + "x".repeat((16 << 20) - 8) + "\"}\n";
    Path input = workspace.directory.resolve("input");
    try (Writer out = Files.newBufferedWriter(input)) {
      for (int i = 0; i < 4; i++) {
        out.write(line);
      }
      out.write("{\"s\":\"a\"}\n");
    }

    assertThat(inSmallHeap(input, "run", define("stdin: {}", "json", "4MiB").toString()))
        .hasContent("{\"s\":\"a\"}");
    Path raised = define("stdin: {}", "json", "16MiB");
    assertThat(inSmallHeap(input, "errors", "replay", raised.toString()))
        .hasSize(4L * line.length());
  }

  /** Returns the file that has the standard output. */
  private Path inSmallHeap(Path input, String... arguments) throws Exception {
    Path errors = workspace.directory.resolve("stderr");
    Process process =
        workspace
            .process("-Xmx256m", Weir.class, arguments)
            .redirectInput(input.toFile())
            .redirectErrorStream(false)
            .redirectError(errors.toFile())
            .start();
    int exitCode = process.waitFor();
    assertThat(exitCode).as(Files.readString(errors)).isZero();
    return workspace.directory.resolve("output");
  }

  private Path define(String source, String format, String limit) throws IOException {
    return workspace.write(
        "p.yaml",
        "source: { %s }\nformat: { %s: { max_record_size: %s } }\nsink: { stdout: {} }\n"
            .formatted(source, format, limit));
  }
}
