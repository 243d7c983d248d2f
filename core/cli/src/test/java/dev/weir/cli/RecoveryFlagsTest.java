package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.tuning.RecoverySettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Model.CommandSpec;

final class RecoveryFlagsTest {
  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @Test
  void pipelineWinsOverFlagWhichWinsOverVariableWhichWinsOverTheGlobalFile() throws IOException {
    // A port that is bound but not listening refuses every connection.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String yaml =
          "source: { file: { path: in.jsonl } }\n"
              + "sink: { jdbc: { url: 'jdbc:postgresql://127.0.0.1:"
              + closed.getLocalPort()
              + "/x', table: t } }\n";
      workspace.write("in.jsonl", "{\"id\":1}\n");
      Path pipeline = workspace.write("p.yaml", yaml);
      Path config = workspace.write("weir.yaml", "recovery: { max_retries: 1, min_delay: 1ms }\n");
      workspace.environment.put("WEIR_CONFIG", config.toString());

      assertThat(retries("run", pipeline)).isEqualTo(1);
      workspace.environment.put("WEIR_RECOVERY_MAX_RETRIES", "2");
      assertThat(retries("run", pipeline)).isEqualTo(2);
      assertThat(retries("run", pipeline, "--recovery-max-retries=4")).isEqualTo(4);
      workspace.write("p.yaml", yaml + "recovery: { max_retries: 5 }\n");
      assertThat(retries("run", pipeline, "--recovery-max-retries=4")).isEqualTo(5);
      assertThat(retries("run", pipeline, "--recovery-enabled=false")).isZero();
    }
  }

  @Test
  void everyKeyHasItsFlag() {
    CommandSpec flags = CommandSpec.create();
    RecoveryFlags.addedTo(flags)
        .parseArgs(
            "--recovery-enabled=false",
            "--recovery-min-delay=20m",
            "--recovery-max-delay=1h",
            "--recovery-backoff-factor=1.5",
            "--recovery-max-retries=7",
            "--recovery-max-retries-window=2d");

    assertThat(ProcessSettings.STANDARD.withRecovery(flags, Map.of()).defaults().recovery())
        .isEqualTo(
            new RecoverySettings(
                false, Duration.ofMinutes(20), Duration.ofHours(1), 1.5, 7, Duration.ofDays(2)));
    assertThat(flags.options()).hasSameSizeAs(RecoverySettings.class.getRecordComponents());
  }

  @Test
  void finiteJobOfAServerNeverGivesUp() {
    assertThat(ProcessSettings.STANDARD.forSupervising().finiteRecovery().maxRetries())
        .isEqualTo(RecoverySettings.UNLIMITED);
  }

  @Test
  void wrongValueNamesItsFlagOrVariable() {
    assertThat(workspace.weir("run", "p.yaml", "--recovery-min-delay=soon").exits(78).err())
        .contains("setting: --recovery-min-delay")
        .doesNotContain("file:");
    workspace.environment.put("WEIR_RECOVERY_BACKOFF_FACTOR", "0.5");
    assertThat(workspace.weir("run", "p.yaml").exits(78).err())
        .contains("setting: WEIR_RECOVERY_BACKOFF_FACTOR", "at least 1");
  }

  private long retries(Object... arguments) {
    return workspace
        .weir(arguments)
        .exits(69)
        .err()
        .lines()
        .filter(line -> line.contains(": retry "))
        .count();
  }
}
