package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ChangeReplayIT {
  @Test
  void oldChangeNeitherOverwritesANewerOneNorBringsBackADeletedRow(@TempDir Path directory)
      throws IOException, SQLException {
    Workspace workspace = new Workspace(directory);
    try (PostgresServer server = PostgresServer.start()) {
      server.query(
          """
          CREATE TABLE stock (id int PRIMARY KEY, amount int);
          INSERT INTO stock VALUES (1, -1), (2, -2), (3, -3), (4, 4)
          """);
      Path file = workspace.write("stock.yaml", pipeline(server, 0));
      assertThat(workspace.weir("run", file).exits(0).err()).contains("errors 3");
      server.query("UPDATE stock SET amount = 10 WHERE id = 1; DELETE FROM stock WHERE id = 2");
      workspace.weir("run", file).exits(0);

      workspace.write("stock.yaml", pipeline(server, -5));
      assertThat(workspace.weir("errors", "replay", file, "--json").exits(0).lastJson())
          .containsEntry("resolved", 3L);
    }

    assertThat(workspace.query("copy.db", "SELECT id || ' ' || amount FROM stock ORDER BY id"))
        .containsExactly("1 10", "3 -3", "4 4");
  }

  private static String pipeline(PostgresServer server, int least) {
    return """
      source:
        postgres: { url: "%s", user: %s, password: %s, tables: [stock], until: end }
      steps:
        - check: amount >= %d
      sink:
        jdbc: { url: "jdbc:sqlite:copy.db", table: stock, key: [id], create_table: true }
      """
        .formatted(server.url(), PostgresServer.USER, PostgresServer.PASSWORD, least);
  }
}
