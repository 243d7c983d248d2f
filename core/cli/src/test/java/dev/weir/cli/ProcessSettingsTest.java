package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.tuning.RecoverySettings;
import dev.weir.toolkit.net.ListenAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ProcessSettingsTest {
  private Workspace workspace;
  private Path pipeline;

  @BeforeEach
  void writeStarter(@TempDir Path directory) {
    workspace = new Workspace(directory);
    workspace.weir("init", directory).exits(0);
    pipeline = directory.resolve("pipeline.yaml");
  }

  @Test
  void flagWinsOverVariableWhichWinsOverTheGlobalFile() throws IOException {
    Path config = workspace.write("weir.yaml", "data_dir: by-file\n");

    workspace.weir("run", pipeline, "--data-dir", workspace.directory.resolve("by-flag")).exits(0);
    assertThat(workspace.files()).contains("by-flag").doesNotContain("data");

    workspace.weir("run", pipeline, "--config", config).exits(0);
    assertThat(workspace.files()).contains("data").doesNotContain("by-file");

    workspace.environment.remove("WEIR_DATA_DIR");
    workspace.weir("run", pipeline, "--config", config).exits(0);
    assertThat(workspace.files()).contains("by-file");
  }

  @Test
  void globalFileGivesWhatNoVariableDoes() throws IOException {
    Path config =
        workspace.write(
            "weir.yaml", "listen: 127.0.0.1:1\nverbose: true\nrecovery: { max_retries: 7 }\n");

    ProcessSettings settings =
        ProcessSettings.read(
            null, Map.of("WEIR_CONFIG", config.toString(), "WEIR_LISTEN", "[::1]:2"));

    assertThat(settings.listen()).isEqualTo(new ListenAddress("[::1]", 2));
    assertThat(settings.verbose()).isTrue();
    assertThat(settings.defaults().finiteRecovery().maxRetries()).isEqualTo(7);
  }

  @Test
  void jobWithNoEndNeverGivesUp() {
    assertThat(ProcessSettings.read(null, Map.of()).defaults().recovery().maxRetries())
        .isEqualTo(RecoverySettings.UNLIMITED);
  }

  @Test
  void everyProblemOfTheGlobalFileIsReported() throws IOException {
    Path config = workspace.write("weir.yaml", "data_dri: x\nlisten: nowhere\n");

    assertThat(workspace.weir("run", pipeline, "--config", config).exits(78).err())
        .contains("Did you mean data_dir?", "line: 2", "HOST:PORT");
  }

  @Test
  void wrongVariableIsNamed() {
    workspace.environment.put("WEIR_VERBOSE", "loud");

    assertThat(workspace.weir("validate", pipeline).exits(78).err()).contains("WEIR_VERBOSE");
  }
}
