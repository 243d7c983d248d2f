package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the command says of failures that only show once a pipeline connects or runs. */
final class FailuresTest {
  private Workspace workspace;

  @BeforeEach
  void writeInput(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    workspace.write("in.csv", "order_id,amount\n1,5\n2,x\n");
  }

  @Test
  void aCheckReportsTheSourceAndEverySink() throws IOException {
    Files.createDirectory(workspace.directory.resolve("folder.jsonl"));
    Path file =
        workspace.write(
            "p.yaml",
            """
            source: { file: { path: absent.csv } }
            sinks:
              a: { jdbc: { url: "jdbc:sqlite:absent.db", table: t } }
              b: stdout
              c: { file: { path: folder.jsonl } }
            """);

    assertThat(workspace.weir("validate", file, "--connect").exits(66).err())
        .containsSubsequence("absent.csv", "sink: a", "sink: c", "3 problems.");
  }

  @Test
  void aRecordThatStopsTheRunIsPlacedInItsFile() throws IOException {
    Path file =
        workspace.write(
            "p.yaml",
            """
            source: { file: { path: in.csv } }
            steps:
              - filter: order_id != ''
              - cast: { amount: int }
                on_error: fail
            sink: stdout
            """);

    assertThat(workspace.weir("run", file).exits(65).err())
        .contains("file: " + workspace.directory.resolve("in.csv") + "\n  line: 3")
        .contains("defined_at: " + file + ":4")
        .doesNotContain("lane:");
  }

  @Test
  void anUnreadableCertificateGetsTheLineOfItsKey() throws IOException {
    Path file =
        workspace.write(
            "p.yaml",
            """
            source: { file: { path: in.csv } }
            sink:
              http:
                url: https://127.0.0.1:1/in
                tls: { ca_file: absent.pem }
            """);

    assertThat(workspace.weir("run", file).exits(78).err()).contains("defined_at: " + file + ":5");
  }

  @Test
  void aWrongKeyGetsItsLineAndASuggestion() throws IOException {
    Path file =
        workspace.write(
            "p.yaml",
            """
            source: { file: { path: in.csv } }
            sink:
              jdbc:
                url: jdbc:sqlite:orders.db
                table: orders
                create_table: true
                key: [ordr_id]
            """);

    assertThat(workspace.weir("run", file).exits(78).err())
        .contains("file: " + file + "\n  line: 7", "Did you mean order_id?");
  }
}
