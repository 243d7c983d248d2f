package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class PreambleTest {
  @Test
  void linesAboveTheHeaderAreReportedOnce(@TempDir Path directory) throws IOException {
    Workspace workspace = new Workspace(directory);
    workspace.write("in.csv", "Report\n\nid,amount\n1,2\n");
    Path file = workspace.write("load.yaml", "source: { file: { path: in.csv } }\nsink: stdout\n");

    assertThat(workspace.weir("run", file).exits(0).err())
        .containsOnlyOnce("Line 3 is taken as the header");
  }
}
