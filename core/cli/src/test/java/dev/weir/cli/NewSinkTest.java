package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test starts with two rows loaded into the table {@code old}, and a third in the file. */
@Tag("at-least-once")
final class NewSinkTest {
  private Workspace workspace;

  @BeforeEach
  void loadAndAddARow(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    workspace.write("in.csv", "id\n1\n2\n");
    workspace.weir("run", define("sink: " + table("old"))).exits(0);
    workspace.write("in.csv", "id\n1\n2\n3\n");
  }

  @Test
  void anotherTableStopsTheRunUntilItIsToGetEverything() throws Exception {
    Path file = define("sink: " + table("fresh"));

    assertThat(workspace.weir("validate", "--connect", file).exits(78).err()).contains("fresh");
    assertThat(workspace.weir("run", file).exits(78).err())
        .contains("sqlite:fresh", "--from-start", "--from-here", "on_new_sink");
    workspace.weir("run", file).exits(78);
    workspace.weir("run", file, "--from-start").exits(0);

    assertThat(ids("fresh")).containsExactly("1", "2", "3");
    workspace.weir("run", file).exits(0);
  }

  @Test
  void fromHereIsAskedForOnceAndLeavesTheFormerSinkBehind() throws Exception {
    Path file = define("sink: " + table("fresh"));

    workspace.weir("run", file, "--from-here").exits(0);
    workspace.weir("run", file).exits(0);

    assertThat(ids("fresh")).containsExactly("3");
    workspace.weir("run", define("sink: " + table("old"))).exits(78);
  }

  @Test
  void anAddedSinkGetsEverythingIfTheFileSaysSo() throws Exception {
    String sinks = "sinks: { a: " + table("old") + ", b: " + table("fresh") + " }\n";
    assertThat(workspace.weir("run", define(sinks)).exits(78).err()).doesNotContain("sqlite:old");

    Path file = define(sinks + "pipeline: { on_new_sink: start_over }");
    workspace.weir("run", file).exits(0);

    assertThat(ids("fresh")).containsExactly("1", "2", "3");
    assertThat(workspace.weir("run", file).exits(0).err()).contains("read 0");
  }

  @Test
  void theSameTableInAnotherDatabaseIsNew() throws IOException {
    workspace.weir("run", define("sink: " + table("old").replace("out.db", "b.db"))).exits(78);
  }

  @Test
  void aSinkThatIsRenamedOrTunedIsNotNew() throws Exception {
    String tuned = table("old").replace("key:", "request_timeout: 9s, key:");

    assertThat(workspace.weir("run", define("sinks: { main: " + tuned + " }")).exits(0).err())
        .contains("read 1,");
  }

  @Test
  void anotherInputMayGoToAnotherTableWhileEachRemembersItsOwn() throws Exception {
    workspace.write("other.csv", "id\n7\n");
    String other = "source: { file: { path: other.csv } }\nsink: " + table("fresh");

    workspace.weir("run", workspace.write("p.yaml", other)).exits(0);
    workspace.weir("run", define("sink: " + table("fresh"))).exits(78);
    workspace.weir("run", define("sink: " + table("old"))).exits(0);

    assertThat(ids("fresh")).containsExactly("7");
    assertThat(ids("old")).containsExactly("1", "2", "3");
  }

  @Test
  void aFileThatIsReadFromItsStartAnywayMayGoElsewhere() throws Exception {
    workspace.write("in.csv", "id\n8\n9\n");

    workspace.weir("run", define("sink: " + table("fresh"))).exits(0);

    assertThat(ids("fresh")).containsExactly("8", "9");
  }

  @Test
  void aFolderWithoutARecordOfSinksAdoptsThoseOfItsNextRun() throws IOException {
    Files.delete(workspace.directory.resolve("data/p/sinks"));

    assertThat(workspace.weir("run", define("sink: " + table("old"))).exits(0).err())
        .contains("read 1,");
    workspace.weir("run", define("sink: { stdout: {} }")).exits(78);
  }

  private Path define(String sinks) throws IOException {
    return workspace.write("p.yaml", "source: { file: { path: in.csv } }\n" + sinks + "\n");
  }

  private static String table(String name) {
    return "{ jdbc: { url: 'jdbc:sqlite:out.db', table: %s, create_table: true, key: [id] } }"
        .formatted(name);
  }

  private List<String> ids(String table) throws SQLException {
    return workspace.query("out.db", "SELECT id FROM " + table + " ORDER BY id");
  }
}
