package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Workspace.Result;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command, with sinks that are servers. */
final class ServersIT {
  private static final String SOURCE =
      """
      source: { file: { path: in.csv } }
      format: { csv: { types: { id: int, amount: decimal, placed_on: date } } }
      """;

  private Workspace workspace;

  @BeforeEach
  void writeInput(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    workspace.write(
        "in.csv",
        """
        id,customer,amount,placed_on
        1,Zoë,19.90,2026-03-01
        2,"Lee, J",-5,2026-03-02
        1,Zoë,20.00,
        """);
  }

  @Test
  @Tag("exact-values")
  void kafkaGetsKeysHeadersAndValues() throws IOException {
    Topic topic = Topic.create("from-command");
    workspace.environment.put("BROKERS", KafkaServer.shared().brokers());
    Path file =
        pipeline(
            """
            sink:
              kafka:
                brokers: ${BROKERS}
                topic: from-command
                key: id
                headers: { who: customer }
                format: { csv: { columns: [id, customer, amount, placed_on] } }
            """);

    assertThat(workspace.weir("run", file).exits(0).err()).contains("written 3").hasLineCount(1);

    assertThat(topic.awaitRecords(3))
        .map(
            record ->
                String.join(
                    "|",
                    record.key(),
                    new String(record.headers().lastHeader("who").value(), UTF_8),
                    record.value()))
        .containsExactly(
            "1|Zoë|1,Zoë,19.90,2026-03-01",
            "2|Lee, J|2,\"Lee, J\",-5,2026-03-02",
            "1|Zoë|1,Zoë,20.00,");
  }

  @Test
  @Tag("exact-values")
  void postgresTableIsMadeAndUpserted() throws IOException {
    Path file = intoPostgres("table: made, create_table: true, key: [id]");

    workspace.weir("validate", file, "--connect").exits(0);
    assertThat(PostgresServer.shared().query("SELECT to_regclass('made')")).containsExactly("null");
    workspace.weir("run", file).exits(0);
    workspace.weir("run", file, "--from-start").exits(0);

    assertThat(PostgresServer.shared().query("SELECT * FROM made ORDER BY id"))
        .containsExactly("1|Zoë|20.00|null", "2|Lee, J|-5|2026-03-02");
  }

  @Test
  @Tag("one-bad-row")
  void aRowThatPostgresRejectsIsOneError() throws IOException {
    PostgresServer.shared()
        .query(
            "CREATE TABLE checked (id int, customer text, amount numeric(9, 2) CHECK (amount > 0),"
                + " placed_on date)");

    Result result = workspace.weir("run", intoPostgres("table: checked")).exits(0);

    assertThat(result.err()).contains("written 2", "errors 1").doesNotContain("Lee");
    assertThat(PostgresServer.shared().query("SELECT amount FROM checked ORDER BY amount"))
        .containsExactly("19.90", "20.00");
  }

  @Test
  @Tag("safe-output")
  void aWrongPasswordIsRefusedAndNotShown() throws IOException {
    Path file = intoPostgres("table: any");
    workspace.environment.put("PGPASSWORD", "hunter2");

    assertThat(workspace.weir("run", file, "--verbose").exits(77).err())
        .contains("auth.credentials.invalid")
        .doesNotContain("hunter2");
  }

  private Path intoPostgres(String settings) throws IOException {
    workspace.environment.put("PGPASSWORD", PostgresServer.PASSWORD);
    return pipeline(
        "sink: { jdbc: { url: '%s', user: %s, password: '${PGPASSWORD}', %s } }"
            .formatted(PostgresServer.shared().url(), PostgresServer.USER, settings));
  }

  private Path pipeline(String sink) throws IOException {
    return workspace.write("pipeline.yaml", SOURCE + sink);
  }
}
