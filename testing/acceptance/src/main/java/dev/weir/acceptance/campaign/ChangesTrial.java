package dev.weir.acceptance.campaign;

import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REPLY;
import static java.util.function.Predicate.not;

import dev.weir.acceptance.ErrorList;
import dev.weir.acceptance.Feed;
import dev.weir.acceptance.Ledger;
import dev.weir.acceptance.Order;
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
 * PostgreSQL's changes to a SQLite mirror, which shows their order, and to a log in files, which
 * shows each of them. The checkpoint and the error records are in the data directory.
 */
final class ChangesTrial implements Trial {
  private static final String ROWS =
      "SELECT id || '|' || amount || '|' || note || '|' || revision FROM " + ChangingTable.NAME;

  private final PostgresServer postgres;
  private final String mirrorUrl;
  private final Path log;
  private final Victim victim;
  private final Feed feed;

  ChangesTrial(Site site, Resources resources) throws IOException {
    postgres = site.postgres;
    ChangingTable table = new ChangingTable(postgres);
    Proxy proxy = site.proxy(postgres.port());
    Disk data = site.disk("changes-data");
    Disk output = site.disk("changes-output");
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
                Site.postgresSettings(proxy), ChangingTable.NAME, Order.STEPS, mirrorUrl, log);
    victim =
        site.start("changes", pipeline, data.root())
            .withCuts("PostgreSQL", proxy, 1, IN_REPLY)
            .withFullDisk("data directory", data)
            .withFullDisk("sink", output);
    // From now on, every row comes as a change and none in the snapshot.
    victim.awaitRunning();
    feed = resources.add(new Feed(table::store));
  }

  @Override
  public List<Victim> victims() {
    return List.of(victim);
  }

  @Override
  public List<Server> servers() {
    return List.of(postgres);
  }

  @Override
  public List<Ledger> settle() throws IOException, InterruptedException, SQLException {
    List<Change> changes = ChangingTable.changesOf(feed.finish());
    String confirmed =
        "SELECT FROM pg_replication_slots WHERE confirmed_flush_lsn >= '%s'"
            .formatted(postgres.query("SELECT pg_current_wal_lsn()").getFirst());
    victim.await("the last change to be confirmed", () -> !postgres.query(confirmed).isEmpty());
    victim.end();
    return List.of(
        Ledger.of(
            "PostgreSQL changes to SQLite, by key",
            postgres.query(ROWS + " WHERE amount >= 0"),
            mirrored()),
        Ledger.of(
            "PostgreSQL changes to files",
            changes.stream().filter(not(ChangesTrial::fails)).map(Change::line).toList(),
            JsonLines.in(
                log, line -> JsonLines.values(line, "change_operation") + "|" + rowOf(line))),
        Ledger.of(
            "PostgreSQL changes: errors in files",
            changes.stream()
                .filter(ChangesTrial::fails)
                .map(change -> "record.check.failed " + change.row())
                .toList(),
            ErrorList.of(
                victim.file, victim.dataDirectory, error -> rowOf(error.path("current")))));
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
