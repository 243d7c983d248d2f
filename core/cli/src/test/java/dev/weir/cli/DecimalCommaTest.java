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

@Tag("exact-values")
final class DecimalCommaTest {
  private Workspace workspace;

  @BeforeEach
  void writeInput(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    workspace.write("in.csv", "id;amount\n1;1.234\n2;7\n");
  }

  @Test
  void anUntypedCellStaysTextAsItIsWritten() throws IOException {
    assertThat(run("{}", "[]").out()).contains("\"amount\":\"1.234\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{ decimal_separator: ',' }"})
  void aPointThatMayMarkThousandsIsNeverReadAsDecimals(String csv) throws IOException {
    Workspace.Result result = run(csv, "[{ rename: { amount: sum } }, { cast: { sum: decimal } }]");

    assertThat(result.out()).isEqualTo("{\"id\":\"2\",\"sum\":7}\n");
    assertThat(workspace.weir("errors", "list", "--json", pipeline()).out())
        .contains("decimal_separator");
  }

  @Test
  void theSettingsSettleIt() throws IOException {
    String cast = "[{ cast: { amount: decimal } }]";

    assertThat(run("{ decimal_separator: '.' }", cast).out()).contains("\"amount\":1.234");
    assertThat(run("{ decimal_separator: ',', types: { amount: decimal } }", cast).out())
        .contains("\"amount\":1234");
  }

  private Workspace.Result run(String csv, String steps) throws IOException {
    workspace.write(
        "pipeline.yaml",
        """
        pipeline: { name: amounts }
        source: { file: { path: in.csv } }
        format: { csv: %s }
        steps: %s
        sink: { stdout: {} }
        """
            .formatted(csv, steps));
    return workspace.weir("run", "--from-start", pipeline()).exits(0);
  }

  private Path pipeline() {
    return workspace.directory.resolve("pipeline.yaml");
  }
}
