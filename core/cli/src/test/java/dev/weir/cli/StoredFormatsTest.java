package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.History;
import dev.weir.HistoryEntry;
import dev.weir.api.report.Status;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A data directory that a released Weir has left, which is never made anew. Of the four error
 * records of {@code orders}, the second was replayed, the third was in a replay that did not end,
 * and the fourth was purged.
 */
final class StoredFormatsTest {
  private static final Path SAMPLE = Path.of("src/test/resources/released-data");
  private static final String ORDERS =
      """
      source: { file: { path: orders.jsonl } }
      steps:
        - explode: { field: lines, as: line }
        - set: { n: line.n }
        - select: [n]
      sink: { stdout: {} }
      """;

  private Workspace workspace;

  @BeforeEach
  void restoreDataDirectory(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    new Workspace(directory.resolve("data")).copy(SAMPLE);
  }

  @Test
  void errorRecordsThatAreNotResolvedAreListedWhole() throws IOException {
    List<Row> stored = rowsIn("orders/errors/errors-20270102T091234716Z.jsonl");

    List<Row> listed =
        workspace.weir("errors", "list", namedOrders(), "--json").exits(0).jsonLines();

    assertThat(listed).hasSize(2);
    assertThat(listed.get(0)).containsAllEntriesOf(stored.get(0));
    assertThat(listed.get(1)).containsAllEntriesOf(stored.get(2));
  }

  @Test
  void replayEndsTheInterruptedBatchFirstAndSendsNoSibling() throws IOException {
    assertThat(workspace.weir("errors", "replay", namedOrders()).exits(0).out().lines())
        .containsExactly("{\"n\":-31}", "{\"n\":-12}");
    assertThat(workspace.weir("errors", "list", namedOrders()).exits(0).out()).isEmpty();
  }

  @Test
  void avroOriginalIsDecodedWithItsStoredSchema() throws IOException {
    Path events =
        workspace.write(
            "events.yaml", "source: { file: { path: events.avro } }\nsink: { stdout: {} }\n");

    assertThat(workspace.weir("errors", "replay", events).exits(0).out().lines())
        .containsExactly("{\"id\":7,\"at\":\"2026-03-01T08:00:00Z\",\"amount\":-12.30}");
  }

  @Test
  void historyOpensWhole() {
    List<HistoryEntry> entries = History.of(workspace.directory.resolve("data"), "events").read();

    assertThat(entries)
        .map(HistoryEntry::status)
        .containsExactly(Status.STARTING, Status.RUNNING, Status.FINISHED);
    assertThat(entries.getLast().run()).isEqualTo("2027-01-02T09:12:37.833458159Z");
    assertThat(entries.getLast().time()).isEqualTo("2027-01-02T09:12:38.237947139Z");
    assertThat(entries.getLast().cause().code()).isEqualTo("core.errors.nothing_delivered");
    assertThat(entries.getLast().counts())
        .hasToString("read 1, written 0, filtered 0, skipped 0, errors 1");
  }

  @Test
  void stateStillBelongsToTheFileThatMadeIt() throws IOException {
    assertThat(workspace.weir("run", workspace.write("orders.yaml", ORDERS)).exits(78).err())
        .contains("is that of /tmp/incoming/orders.yaml");
  }

  private Path namedOrders() throws IOException {
    return workspace.write("orders.yaml", "pipeline: { name: orders }\n" + ORDERS);
  }

  private static List<Row> rowsIn(String name) throws IOException {
    return Files.readAllLines(SAMPLE.resolve(name)).stream()
        .map(Json.parser(JsonSettings.WIDEST))
        .toList();
  }
}
