package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A JVM that is started without a launcher, and has only ASCII for file names. */
@EnabledOnOs(OS.LINUX)
final class AsciiLocaleTest {
  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @Test
  void aNameThatItCannotHaveIsRefusedWithTheRemedy() throws Exception {
    String output =
        run(
            "source: { file: { path: café.jsonl } }\nsink: { file: { directory: o, prefix: é } }",
            78);

    assertThat(output).contains("source.file.path", "sink.file.prefix", "LC_ALL=C.UTF-8");
  }

  @Test
  void aFileThatAGlobFindsIsMovedEvenIfItsNameIsTaken() throws Exception {
    Files.createDirectory(workspace.directory.resolve("done"));
    Files.writeString(file("done/caf%C3%A9.jsonl"), "earlier");
    Files.writeString(file("caf%C3%A9.jsonl"), "{}");

    run("source: { file: { path: '*.jsonl', move_to: done } }\nsink: { stdout: {} }", 0);

    assertThat(file("done/caf%C3%A9-2.jsonl")).hasContent("{}");
  }

  /** Right in whatever locale the tests run. */
  private Path file(String encodedName) {
    return Path.of(URI.create(workspace.directory.toUri() + encodedName));
  }

  private String run(String pipeline, int expectedExitCode) throws Exception {
    workspace.write("p.yaml", pipeline);
    ProcessBuilder process = workspace.process("-Xmx128m", Weir.class, "run", "p.yaml");
    process.environment().put("LC_ALL", "POSIX");
    int exitCode = process.start().waitFor();
    String output = Files.readString(workspace.directory.resolve("output"));
    assertThat(exitCode).as(output).isEqualTo(expectedExitCode);
    return output;
  }
}
