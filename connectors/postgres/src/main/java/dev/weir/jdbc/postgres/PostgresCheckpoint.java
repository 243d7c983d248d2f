package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the source has delivered. Immutable.
 *
 * <p>Offsets number the source's payloads in order. The server sends the same changes whenever it
 * starts at the same LSN, so an LSN and a count are enough to resume, even inside a transaction.
 *
 * @param database the server's system identifier, which its standbys share, and the database's name
 * @param lsn a transaction boundary before which everything is delivered; 0 before the first run
 * @param offsetAtLsn the offset of the first change after {@code lsn}
 * @param offset the first offset that is not delivered
 * @param tables by their SQL names. A table that is no longer read keeps its entry, so that the gap
 *     is noticed if it is read again.
 * @param acceptsLoss whether the user has asked to start over, and no run has done so yet
 */
record PostgresCheckpoint(
    String database,
    long lsn,
    long offsetAtLsn,
    long offset,
    Map<String, TableState> tables,
    boolean acceptsLoss,
    History history) {
  static final PostgresCheckpoint NONE =
      new PostgresCheckpoint("", 0, 0, 0, Map.of(), false, new History("", Commit.noneSince(0), 0));

  /** Two snapshots hold different rows, so each gets its own range of offsets. */
  private static final long SNAPSHOT_SPACING = 1_000_000_000_000L;

  enum SnapshotStage {
    /** Needs a truncate before its snapshot, because deletes may have been lost. */
    STALE,
    PENDING,
    DONE
  }

  /**
   * The progress of one table.
   *
   * @param membership see {@link Publication#membershipOf}
   * @param since the LSN from which the table's changes are delivered, or {@link #NOT_BEGUN}. It is
   *     that of the first attempt at the snapshot, because the sink may hold rows of any attempt.
   * @param takenAt the LSN of the latest attempt
   */
  record TableState(String membership, SnapshotStage stage, long since, long takenAt) {
    static final long NOT_BEGUN = -1;

    /** The state of a table that was once read, and whose later changes were not. */
    static final TableState ABANDONED =
        new TableState(Publication.NO_MEMBERSHIP, SnapshotStage.DONE, 0, 0);

    TableState withStage(SnapshotStage next) {
      return new TableState(membership, next, since, takenAt);
    }
  }

  /**
   * Identifies the WAL that was read, so that a fork after a failover or a restore is noticed.
   *
   * @param server the server's start time; empty if unknown
   * @param lastRead the newest transaction that was read, delivered or not
   * @param versionShift added to an LSN to get a change's version
   */
  record History(String server, Commit lastRead, long versionShift) {}

  PostgresCheckpoint {
    tables = Map.copyOf(tables);
  }

  /** Replaces the lost checkpoint of a run that read these tables. Its LSN precedes any slot. */
  PostgresCheckpoint asLostAfterReading(String identity, List<SourceTable> read) {
    Map<String, TableState> abandoned = new HashMap<>();
    read.forEach(table -> abandoned.put(table.sql(), TableState.ABANDONED));
    return new PostgresCheckpoint(
        identity, 1, offsetAtLsn, offset, abandoned, acceptsLoss, history);
  }

  /** Whether a table of this name has been copied. A name with no schema matches in any. */
  boolean hasCopied(String name) {
    String ending = "." + name.replace("\"", "");
    return tables.entrySet().stream()
        .filter(table -> ("." + table.getKey().replace("\"", "")).endsWith(ending))
        .anyMatch(table -> table.getValue().stage == SnapshotStage.DONE);
  }

  TableState stateOf(SourceTable table) {
    return requireNonNull(tables.get(table.sql()));
  }

  PostgresCheckpoint with(SourceTable table, TableState state) {
    Map<String, TableState> all = new HashMap<>(tables);
    all.put(table.sql(), state);
    return new PostgresCheckpoint(database, lsn, offsetAtLsn, offset, all, acceptsLoss, history);
  }

  /** Moves to the transaction boundary at this LSN. */
  PostgresCheckpoint atBoundary(long position, long offsetAtPosition) {
    return new PostgresCheckpoint(
        database,
        position,
        offsetAtPosition,
        Math.max(offset, offsetAtPosition),
        tables,
        acceptsLoss,
        history);
  }

  /** Records an attempt to copy these tables as they were at this LSN. */
  PostgresCheckpoint withSnapshotBegun(List<SourceTable> copied, long at) {
    PostgresCheckpoint begun = this;
    for (SourceTable table : copied) {
      TableState state = stateOf(table);
      long since = state.since == TableState.NOT_BEGUN ? at : state.since;
      begun = begun.with(table, new TableState(state.membership, state.stage, since, at));
    }
    return begun;
  }

  /** Marks a table's snapshot, which ends before offset {@code end}, as delivered. */
  PostgresCheckpoint withSnapshotDone(SourceTable table, long end) {
    return with(table, stateOf(table).withStage(SnapshotStage.DONE)).atBoundary(lsn, end);
  }

  PostgresCheckpoint deliveredUpTo(long next, Commit lastRead) {
    History read = new History(history.server, lastRead, history.versionShift);
    return new PostgresCheckpoint(
        database, lsn, offsetAtLsn, Math.max(offset, next), tables, acceptsLoss, read);
  }

  /** The history for a server that continues the same WAL. */
  History continuedOn(String server) {
    return new History(server, history.lastRead, history.versionShift);
  }

  /** A new history from this LSN, with versions above all earlier ones. */
  History restartedOn(String server, long position) {
    long furthest =
        tables.values().stream()
            .mapToLong(TableState::takenAt)
            .reduce(Math.max(lsn, history.lastRead.lsn()), Math::max);
    long shift = history.versionShift + Math.max(0, furthest + 1 - position);
    return new History(server, Commit.noneSince(position), shift);
  }

  /** Resumes at {@code position} with offsets that were never used. */
  PostgresCheckpoint renumberedFrom(long position) {
    return atBoundary(position, (offset / SNAPSHOT_SPACING + 1) * SNAPSHOT_SPACING);
  }

  PostgresCheckpoint startingOver() {
    Map<String, TableState> all = new HashMap<>(tables);
    all.replaceAll(
        (_, state) ->
            state.stage == SnapshotStage.DONE ? state.withStage(SnapshotStage.PENDING) : state);
    return new PostgresCheckpoint(database, lsn, offsetAtLsn, offset, all, true, history);
  }
}
