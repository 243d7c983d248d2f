package dev.weir.acceptance.campaign;

import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REPLY;
import static java.util.function.Predicate.not;

import dev.weir.acceptance.ErrorList;
import dev.weir.acceptance.Order;
import dev.weir.acceptance.OrderFeed;
import dev.weir.acceptance.Reconciliation;
import dev.weir.acceptance.campaign.ChangingTable.Change;
import dev.weir.testservers.PostgresServer;
import dev.weir.testservers.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Streams PostgreSQL's changes to a SQLite mirror, which checks their order, and to a log in files,
 * which checks that each arrives. The checkpoint and the error records are in the data directory.
 */
final class ChangesWorkload implements Workload {
  private static final String ROWS =
      "SELECT id || '|' || amount || '|' || note || '|' || revision FROM " + ChangingTable.NAME;

  private final PostgresServer postgres;
  private final String mirrorUrl;
  private final Path log;
  private final WeirProcess process;
  private final OrderFeed feed;

  ChangesWorkload(Environment environment, Resources resources) throws IOException {
    postgres = environment.postgres;
    ChangingTable table = new ChangingTable(postgres);
    Proxy proxy = environment.proxy(postgres.port());
    Disk data = environment.disk("changes-data");
    Disk output = environment.disk("changes-output");
    mirrorUrl = "jdbc:sqlite:" + output.root().resolve("mirror.db");
    log = output.root().resolve("log");
    String pipeline =
        """
        source:
          postgres: { %1$s, tables: %2$s }
        %3$s
        sinks:
          mirror:
            jdbc: { url: "%4$s", table: %2$s, key: id, create_table: true, batch: { linger: 400ms } }
          log:
            file: { directory: "%5$s", batch: { linger: 300ms } }
        """
            .formatted(
                Environment.postgresSettings(proxy),
                ChangingTable.NAME,
                Order.STEPS,
                mirrorUrl,
                log);
    process =
        environment
            .start("changes", pipeline, data.root())
            .withCuts("PostgreSQL", proxy, 1, IN_REPLY)
            .withFullDisk("data directory", data)
            .withFullDisk("sink", output);
    // From now on, every row comes as a change and none in the snapshot.
    process.awaitRunning();
    feed = resources.add(new OrderFeed(table::store));
  }

  @Override
  public List<WeirProcess> processes() {
    return List.of(process);
  }

  @Override
  public List<Server> servers() {
    return List.of(postgres);
  }

  @Override
  public List<Reconciliation> finishAndCompare()
      throws IOException, InterruptedException, SQLException {
    List<Change> changes = ChangingTable.changesOf(feed.finish());
    String confirmed =
        "SELECT FROM pg_replication_slots WHERE confirmed_flush_lsn >= '%s'"
            .formatted(postgres.query("SELECT pg_current_wal_lsn()").getFirst());
    process.await("the last change to be confirmed", () -> !postgres.query(confirmed).isEmpty());
    process.end();
    return List.of(
        Reconciliation.of(
            "PostgreSQL changes to SQLite, by key",
            postgres.query(ROWS + " WHERE amount >= 0"),
            mirrored()),
        Reconciliation.of(
            "PostgreSQL changes to files",
            changes.stream().filter(not(ChangesWorkload::fails)).map(Change::line).toList(),
            JsonLines.in(
                log, line -> JsonLines.values(line, "change_operation") + "|" + rowOf(line))),
        Reconciliation.of(
            "PostgreSQL changes: errors in files",
            changes.stream()
                .filter(ChangesWorkload::fails)
                .map(change -> "record.check.failed " + change.row())
                .toList(),
            ErrorList.of(
                process.file, process.dataDirectory, error -> rowOf(error.path("current")))));
  }

  private static boolean fails(Change change) {
    return !change.isDelete() && change.order().amount() < 0;
  }

  private static String rowOf(JsonNode row) {
    return JsonLines.values(row, "id", "amount", "note", "revision");
  }

  private List<String> mirrored() throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Connection mirror = DriverManager.getConnection(mirrorUrl);
        Statement statement = mirror.createStatement();
        ResultSet rows = statement.executeQuery(ROWS)) {
      while (rows.next()) {
        lines.add(rows.getString(1));
      }
    }
    return lines;
  }
}
