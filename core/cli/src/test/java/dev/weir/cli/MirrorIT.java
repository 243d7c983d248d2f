package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pipeline files that take several PostgreSQL tables to their sinks. */
final class MirrorIT {
  private static final String BOTH = "mirror.orders, mirror.users";
  private static final String ORDERS = sink("orders", "orders_copy, key: [id]");
  private static final String USERS = sink("users", "users_copy, key: [id]");

  private final PostgresServer server = PostgresServer.shared();
  private Workspace workspace;

  @BeforeEach
  void makeTables(@TempDir Path directory) {
    workspace = new Workspace(directory);
    execute(
        """
        CREATE SCHEMA mirror;
        CREATE TABLE orders (id int PRIMARY KEY, total int); INSERT INTO orders VALUES (1, 5);
        CREATE TABLE users (id int PRIMARY KEY, name text, password text);
        INSERT INTO users VALUES (1, 'ann', 'hunter2');
        CREATE TABLE orders_copy (LIKE orders INCLUDING ALL);
        CREATE TABLE users_copy (LIKE users INCLUDING ALL)
        """);
  }

  @AfterEach
  void dropTables() {
    server.dropReplication();
    server.query("DROP SCHEMA mirror CASCADE");
  }

  @Test
  @Tag("no-silent-drop")
  void tableThatGoesToNoSinkIsRefusedBeforeAnyProgress() throws IOException {
    assertRefused(pipeline(BOTH, "", ORDERS), "goes to no sink", "mirror.users");

    workspace.weir("run", pipeline(BOTH, "", ORDERS + USERS)).exits(0);
    assertThat(server.query("SELECT name FROM mirror.users_copy")).containsExactly("ann");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id int PRIMARY KEY | , key: [id] | field: name",
        "id int PRIMARY KEY, name text, password text, age int NOT NULL | , key: [id] | age",
        "id int, name text PRIMARY KEY, password text | , key: [name] | key is not the source's",
        "change_operation text, id int | '' | name"
      })
  void sinkThatCannotTakeItsTableIsRefusedAtStart(String columns, String key, String reason)
      throws IOException {
    execute("CREATE TABLE narrow (" + columns + ")");

    assertRefused(pipeline(BOTH, "", ORDERS + sink("users", "narrow" + key)), reason);
  }

  @Test
  void createdTableHasTheTypesOfItsOwnSourceTable() throws IOException {
    String created = sink("orders", "created, key: [id], create_table: true");

    workspace.weir("run", pipeline(BOTH, "", created + USERS)).exits(0);

    assertThat(server.query("SELECT pg_typeof(total), total FROM mirror.created"))
        .containsExactly("integer|5");
  }

  @Test
  void stepsThatAreMeantForOneTableCountInItsFitAndSpareTheOther() throws IOException {
    execute("ALTER TABLE users_copy DROP password; ALTER TABLE users_copy RENAME name TO login");
    String steps = "{ drop: [password] }, { rename: { name: login } }, { cast: { id: int64 } }";
    Path file = pipeline(BOTH, steps, ORDERS + USERS);

    workspace.weir("validate", file, "--connect").exits(0);
    execute("ALTER TABLE orders_copy DROP total");
    assertRefused(file, "total", "mirror.orders");
  }

  @Test
  @Tag("no-silent-drop")
  void newSinkGetsTheSnapshotOrStopsTheRun() throws IOException {
    workspace.weir("run", pipeline("mirror.orders", "", ORDERS)).exits(0);
    execute("CREATE TABLE newer (LIKE orders INCLUDING ALL); INSERT INTO orders VALUES (2, 6)");
    Path file = pipeline("mirror.orders", "", sink("orders", "newer, key: [id]"));

    assertThat(workspace.weir("run", file).exits(78).err()).contains("on_new_sink");
    workspace.weir("run", file, "--from-start").exits(0);

    assertThat(server.query("SELECT id FROM mirror.newer")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void oldRowOfATableWithNoKeyPassesTheStepsIntoALog() throws IOException {
    execute("ALTER TABLE users DROP CONSTRAINT users_pkey, REPLICA IDENTITY FULL");
    String steps = "{ filter: id > 0 }, { drop: [password] }";
    Path file = pipeline("mirror.users", steps, "  log: { file: { path: log.jsonl } }");
    workspace.weir("run", file).exits(0);

    execute("INSERT INTO users VALUES (0); UPDATE users SET name = 'bea'; DELETE FROM users");
    workspace.weir("run", file).exits(0);

    String second =
        workspace.files().stream().filter(name -> name.startsWith("log_")).findAny().orElseThrow();
    assertThat(Files.readAllLines(workspace.directory.resolve(second)))
        .map(line -> line.replaceAll("\"change_(table|version)\":[^,]*,|change_operation|\"", ""))
        .containsExactly(
            "{:delete,id:1,name:ann}", "{:insert,id:1,name:bea}", "{:delete,id:1,name:bea}");
  }

  @Test
  void oldRowThatFailsAStepIsReplayedAsADelete() throws IOException {
    execute("ALTER TABLE orders DROP CONSTRAINT orders_pkey, REPLICA IDENTITY FULL");
    String log = sink("orders", "log, create_table: true");
    Path file = pipeline("mirror.orders", "{ check: meta.operation == 'snapshot' }", log);
    workspace.weir("run", file).exits(0);
    execute("DELETE FROM orders");
    assertThat(workspace.weir("run", file).err()).contains("errors 1");

    workspace.weir("errors", "replay", pipeline("mirror.orders", "", log)).exits(0);

    assertThat(server.query("SELECT change_operation, total FROM mirror.log"))
        .containsExactly("snapshot|5", "delete|5");
  }

  @Test
  void deleteFromATableWithNoKeyStopsAKeyedSink() throws IOException {
    execute("ALTER TABLE users DROP CONSTRAINT users_pkey, REPLICA IDENTITY FULL");
    Path file = pipeline("mirror.users", "", USERS);
    workspace.weir("run", file).exits(0);

    execute("DELETE FROM users");

    assertThat(workspace.weir("run", file).err()).contains("no key to find a changed row by");
  }

  private void assertRefused(Path file, String... words) {
    assertThat(workspace.weir("validate", file, "--connect").exits(78).err()).contains(words);
    assertThat(workspace.weir("run", file).exits(78).err()).contains(words);
    assertThat(server.query("SELECT slot_name FROM pg_replication_slots")).isEmpty();
  }

  private void execute(String statements) {
    server.query("SET search_path = mirror; " + statements);
  }

  private static String sink(String table, String target) {
    return "  %s: { when: \"meta.table == 'mirror.%s'\", jdbc: { DATABASE, table: mirror.%s } }\n"
        .formatted(table, table, target);
  }

  private Path pipeline(String tables, String steps, String sinks) throws IOException {
    String database =
        "url: '%s', user: %s, password: %s"
            .formatted(server.url(), PostgresServer.USER, PostgresServer.PASSWORD);
    return workspace.write(
        "mirror.yaml",
        """
        source:
          postgres: { DATABASE, tables: [%s], until: end }
        steps: [%s]
        sinks:
        %s
        """
            .formatted(tables, steps, sinks)
            .replace("DATABASE", database));
  }
}
