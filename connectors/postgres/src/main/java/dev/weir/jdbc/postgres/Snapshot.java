package dev.weir.jdbc.postgres;

import static java.util.stream.Collectors.joining;

import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Change;
import dev.weir.jdbc.client.JdbcErrors;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;
import org.postgresql.replication.LogSequenceNumber;

/** Copies tables as they all were at one position of the log. */
final class Snapshot {
  // The catalog is read as of the snapshot, and the function answers for the present.
  private static final String REWRITTEN =
      """
      EXISTS (SELECT FROM pg_class c JOIN pg_locks ON relation = c.oid AND pid = pg_backend_pid()
              WHERE relkind = 'r' AND relfilenode NOT IN (0, pg_relation_filenode(c.oid)))
      """;

  private final Session session;
  private final List<SourceTable> tables;
  private final @Nullable String slot;
  private final long lsn;

  private Snapshot(Session session, List<SourceTable> tables, @Nullable String slot, long lsn) {
    this.session = session;
    this.tables = tables;
    this.slot = slot;
    this.lsn = lsn;
  }

  /**
   * Opens a transaction that sees exactly what committed before {@link #lsn()}. Only a new slot
   * gives one, so it makes a temporary slot, which waits for transactions that are under way.
   */
  static Snapshot begin(
      Session replication, PostgresSourceSettings settings, List<SourceTable> tables) {
    String slot = "weir_snapshot_" + replication.texts("SELECT pg_backend_pid()").getFirst();
    replication.execute("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ");
    String command = "CREATE_REPLICATION_SLOT " + slot + " TEMPORARY LOGICAL pgoutput USE_SNAPSHOT";
    String point = replication.query(command, row -> row.getString("consistent_point")).getFirst();
    // To an older snapshot, a table that has been rewritten looks empty.
    String names = tables.stream().map(SourceTable::withoutHeirs).collect(joining(", "));
    replication.execute("LOCK TABLE " + names + " IN ACCESS SHARE MODE");
    if (replication.holds(REWRITTEN)) {
      throw JdbcErrors.DATABASE_LOCKED.because("a table was rewritten as its snapshot began");
    }
    Catalog catalog = new Catalog(replication, settings);
    List<SourceTable> described = tables.stream().map(each -> catalog.table(each.name())).toList();
    return new Snapshot(replication, described, slot, LogSequenceNumber.valueOf(point).asLong());
  }

  /** One that takes no slot, and that no changes can follow. */
  static Snapshot toLookAt(Session session, PostgresSourceSettings settings) {
    session.execute("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ");
    return new Snapshot(session, new Catalog(session, settings).tables(), null, 0);
  }

  long lsn() {
    return lsn;
  }

  /** Gives every table's rows, after a truncate for those that are stale, and ends. */
  void copyInto(Feed feed, Predicate<SourceTable> isStale, Runnable idle) {
    for (SourceTable table : tables) {
      Origin origin = new Origin(table.name(), table.columns(), lsn, null);
      if (isStale.test(table)) {
        feed.addTruncate(origin);
      }
      try {
        copyRows(table, origin, feed, idle);
      } catch (SQLException e) {
        throw session.failure(e).with(ErrorField.RESOURCE, table.name());
      }
      long end = feed.offset();
      feed.mark(end, progress -> progress.copied(table, end));
      feed.handOver(idle);
    }
    session.execute("COMMIT");
    if (slot != null) {
      session.execute("DROP_REPLICATION_SLOT " + slot);
    }
  }

  private void copyRows(SourceTable table, Origin origin, Feed feed, Runnable idle)
      throws SQLException {
    CopyOut rows =
        session.copies().copyOut("COPY (" + table.select(table.columns()) + ") TO STDOUT");
    for (byte[] line = rows.readFromCopy(); line != null; line = rows.readFromCopy()) {
      feed.add(origin, Change.Operation.SNAPSHOT, line, line.length - 1);
      if (feed.isFull()) {
        feed.handOver(idle);
        idle.run();
      }
    }
  }
}
