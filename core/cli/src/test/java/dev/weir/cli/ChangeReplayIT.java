package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes that become error records, and their replay. */
final class ChangeReplayIT {
  private static final String STRICT = "check: amount >= 0";
  private static final String LENIENT = "check: amount >= -5";

  private final PostgresServer server = PostgresServer.shared();
  private Workspace workspace;

  @BeforeEach
  void makeTables(@TempDir Path directory) {
    workspace = new Workspace(directory);
    server.query(
        """
        CREATE TABLE stock (id int PRIMARY KEY, amount int, notes text);
        CREATE TABLE stock_copy (LIKE stock INCLUDING ALL);
        INSERT INTO stock VALUES (1, -1), (2, -2), (3, -3), (4, 4)
        """);
  }

  @AfterEach
  void dropTables() {
    server.dropReplication();
    server.query("DROP TABLE stock, stock_copy");
  }

  @Test
  void oldChangeNeitherOverwritesANewerOneNorBringsBackADeletedRow() throws IOException {
    assertThat(run(STRICT)).contains("errors 3");
    server.query("UPDATE stock SET amount = 10 WHERE id = 1; DELETE FROM stock WHERE id = 2");
    run(STRICT);

    assertThat(replay().lastJson()).containsEntry("resolved", 3L);
    assertThat(copy()).containsExactly("1|10", "3|-3", "4|4");
  }

  /** The sample has failed updates of rows 1 and 2. It is never made anew. */
  @Test
  void changesThatAReleasedWeirHasStoredAreReplayed() throws IOException {
    new Workspace(workspace.directory.resolve("data/stock/errors"))
        .copy(Path.of("src/test/resources/released-change-errors"));
    server.query("UPDATE stock SET amount = 10 WHERE id = 1; DELETE FROM stock WHERE id = 2");
    server.query("INSERT INTO stock_copy VALUES (1, 1), (2, 2)");

    assertThat(replay().lastJson()).containsEntry("resolved", 2L);
    assertThat(copy()).containsExactly("1|10");
  }

  /** The trigger changes the source between a row's reading and its arrival. */
  @Test
  void rowThatChangesOnItsWayIsSentAnew() throws IOException {
    run(STRICT);
    server.query(
        """
        CREATE FUNCTION overtake() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          UPDATE stock SET amount = 10 WHERE id = 1;
          DELETE FROM stock WHERE id = 2;
          UPDATE stock SET notes = concat(notes, '.') WHERE id = 3;
          RETURN NULL;
        END $$;
        CREATE TRIGGER overtake AFTER INSERT ON stock_copy EXECUTE FUNCTION overtake()
        """);

    Workspace.Result replay = replay();

    assertThat(copy()).containsExactly("1|10", "3|-3", "4|4");
    assertThat(replay.lastJson()).containsEntry("resolved", 2L).containsEntry("left", 1L);
    assertThat(replay.out()).contains("keeps changing");
  }

  @Test
  @Tag("no-silent-drop")
  void updateWhoseLargeValueIsLostIsAnErrorOnlyIfASinkWouldMissIt() throws IOException {
    server.query("ALTER TABLE stock ALTER notes SET STORAGE EXTERNAL");
    server.query("UPDATE stock SET notes = repeat('x', 9000)");
    run(LENIENT);
    String updateAndDelete =
        "UPDATE stock SET amount = 77 WHERE id = $; DELETE FROM stock WHERE id = $";

    server.query(updateAndDelete.replace("$", "1"));
    assertThat(run(LENIENT)).contains("filtered 1", "errors 0");

    server.query(updateAndDelete.replace("$", "2") + "; UPDATE stock SET amount = 5 WHERE id = 4");
    assertThat(run("filter: meta.operation != 'delete'")).contains("errors 1");
    assertThat(workspace.weir("errors", "list", pipeline(LENIENT), "--json").out())
        .contains("record.field.missing", "2\\t77");
    assertThat(copy()).containsExactly("2|-2", "3|-3", "4|5");

    replay();
    assertThat(copy()).containsExactly("3|-3", "4|5");
  }

  private String run(String step) throws IOException {
    return workspace.weir("run", pipeline(step)).exits(0).err();
  }

  private Workspace.Result replay() throws IOException {
    return workspace.weir("errors", "replay", pipeline(LENIENT), "--json").exits(0);
  }

  private List<String> copy() {
    return server.query("SELECT id, amount FROM stock_copy ORDER BY id");
  }

  private Path pipeline(String step) throws IOException {
    String database =
        "url: '%s', user: %s, password: %s"
            .formatted(server.url(), PostgresServer.USER, PostgresServer.PASSWORD);
    return workspace.write(
        "stock.yaml",
        """
        source:
          postgres: { %s, tables: [stock], until: end }
        steps:
          - %s
        sink:
          jdbc: { %s, table: stock_copy, key: [id] }
        """
            .formatted(database, step, database));
  }
}
