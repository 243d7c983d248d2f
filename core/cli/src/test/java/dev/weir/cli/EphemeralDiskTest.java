package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command as the container image runs it. */
@Tag("at-least-once")
final class EphemeralDiskTest {
  private static final String KAFKA_SOURCE =
      "source: { kafka: { brokers: '127.0.0.1:1', topics: [a], group: b } }\nformat: { json: {} }\n";
  private static final String STDOUT = "sink: { stdout: {} }\n";
  private static final String DISCARD = "errors: { to: discard }\n";

  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
    workspace.environment.clear();
    workspace.environment.put("WEIR_EPHEMERAL_DISK", "true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "errors: { to: file }", "errors: { to: { file: { prefix: a } } }"})
  void errorFilesInTheDataDirectoryAreRefused(String errors) throws IOException {
    assertThat(weir("run", KAFKA_SOURCE + STDOUT + errors).exits(78).err())
        .contains("ERROR core.state.ephemeral", "setting: errors", "errors.to", "WEIR_DATA_DIR");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file: { path: in.jsonl }",
        "postgres: { url: 'jdbc:postgresql://127.0.0.1:1/a', tables: [a] }",
        "mqtt: { url: 'mqtt://127.0.0.1:1', topics: [a], client_id: a } }\nformat: { json: {}"
      })
  void aSourceThatKeepsItsProgressThereIsRefused(String source) throws IOException {
    assertThat(weir("validate", "source: { " + source + " }\n" + STDOUT + DISCARD).exits(78).err())
        .contains("ERROR core.state.ephemeral", "the source's progress", "WEIR_DATA_DIR");
  }

  @Test
  void aFileSinkIsRefused() throws IOException {
    assertThat(
            weir("validate", KAFKA_SOURCE + DISCARD + "sink: { file: { path: a.csv } }")
                .exits(78)
                .err())
        .contains("ERROR core.state.ephemeral", "setting: sink");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "discard",
        "{ file: { directory: mounted } }",
        "{ kafka: { brokers: '127.0.0.1:1', topic: errors } }"
      })
  void aDestinationThatIsChosenNeedsNoDataDirectory(String destination) throws IOException {
    weir("validate", KAFKA_SOURCE + STDOUT + "errors: { to: " + destination + " }").exits(0);
  }

  @Test
  void aDataDirectoryThatIsSetInAnyWayIsTakenToLast() throws IOException {
    workspace.copy(Workspace.CHECKOUT.resolve("examples/quickstart"));
    Path pipeline = workspace.directory.resolve("pipeline.yaml");
    Path volume = workspace.directory.resolve("volume");

    workspace.weir("run", pipeline).exits(78);
    workspace.weir("preview", pipeline).exits(0);
    workspace.weir("validate", pipeline, "--data-dir", volume).exits(0);
    workspace
        .weir("validate", pipeline, "--config", workspace.write("c.yaml", "data_dir: volume"))
        .exits(0);
    workspace.environment.put("WEIR_DATA_DIR", volume.toString());
    assertThat(workspace.weir("run", pipeline).exits(0).err()).contains("errors 4", "volume");
  }

  private Workspace.Result weir(String command, String yaml) throws IOException {
    return workspace.weir(command, workspace.write("orders.yaml", yaml));
  }
}
