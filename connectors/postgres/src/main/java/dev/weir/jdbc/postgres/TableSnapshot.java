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

/** Copies tables as they all were at one LSN. */
record TableSnapshot(
    PostgresSession session, List<SourceTable> tables, @Nullable String slot, long lsn) {
  // pg_class is read as of the snapshot, but pg_relation_filenode returns the current file.
  private static final String REWRITTEN =
      """
      EXISTS (SELECT FROM pg_class c JOIN pg_locks ON relation = c.oid AND pid = pg_backend_pid()
              WHERE relkind = 'r' AND relfilenode NOT IN (0, pg_relation_filenode(c.oid)))
      """;

  /**
   * Opens a transaction that sees exactly what committed before {@link #lsn()}. Only creating a
   * slot provides such a snapshot, so this creates a temporary one, which waits for open
   * transactions.
   */
  static TableSnapshot begin(
      PostgresSession replication, PostgresSourceSettings settings, List<SourceTable> tables) {
    String slot = "weir_snapshot_" + replication.texts("SELECT pg_backend_pid()").getFirst();
    replication.execute("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ");
    String command = "CREATE_REPLICATION_SLOT " + slot + " TEMPORARY LOGICAL pgoutput USE_SNAPSHOT";
    String point = replication.query(command, row -> row.getString("consistent_point")).getFirst();
    // A table that is rewritten after the snapshot was taken would look empty, so lock it and
    // check.
    String names = tables.stream().map(SourceTable::withoutChildren).collect(joining(", "));
    replication.execute("LOCK TABLE " + names + " IN ACCESS SHARE MODE");
    if (replication.isTrue(REWRITTEN)) {
      throw JdbcErrors.DATABASE_LOCKED.because("a table was rewritten as its snapshot began");
    }
    Catalog catalog = new Catalog(replication, settings);
    List<SourceTable> described = tables.stream().map(each -> catalog.table(each.name())).toList();
    return new TableSnapshot(
        replication, described, slot, LogSequenceNumber.valueOf(point).asLong());
  }

  /** Opens a snapshot without a slot, which cannot be followed by changes. */
  static TableSnapshot forPreview(PostgresSession session, PostgresSourceSettings settings) {
    session.execute("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ");
    return new TableSnapshot(session, new Catalog(session, settings).tables(), null, 0);
  }

  /** Enqueues each table's rows, after a truncate if it is stale, and ends the transaction. */
  void copyInto(ChangeQueue queue, Predicate<SourceTable> isStale, Runnable idle) {
    for (SourceTable table : tables) {
      ChangeOrigin origin = new ChangeOrigin(table.name(), table.columns(), lsn, null);
      if (isStale.test(table)) {
        queue.addTruncate(origin);
      }
      try {
        copyRows(table, origin, queue, idle);
      } catch (SQLException e) {
        throw session.failure(e).with(ErrorField.RESOURCE, table.name());
      }
      long end = queue.offset();
      queue.updateCheckpointAt(end, checkpoint -> checkpoint.withSnapshotDone(table, end));
      queue.flush(idle);
    }
    session.execute("COMMIT");
    if (slot != null) {
      session.execute("DROP_REPLICATION_SLOT " + slot);
    }
  }

  private void copyRows(SourceTable table, ChangeOrigin origin, ChangeQueue queue, Runnable idle)
      throws SQLException {
    CopyOut rows =
        session.copies().copyOut("COPY (" + table.select(table.columns()) + ") TO STDOUT");
    for (byte[] line = rows.readFromCopy(); line != null; line = rows.readFromCopy()) {
      queue.add(
          origin, Change.Operation.SNAPSHOT, line, line.length - 1, /* isSuperseded= */ false);
      if (queue.isFull()) {
        queue.flush(idle);
        idle.run();
      }
    }
  }
}
