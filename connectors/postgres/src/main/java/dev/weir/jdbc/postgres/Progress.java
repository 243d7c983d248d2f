package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What has been delivered. Immutable.
 *
 * <p>Offsets number what the source gives, in order. The server sends the same changes whenever it
 * starts at the same position of its log, so a position and a count say where to resume, even
 * within a transaction.
 *
 * @param database the identity of the server's data, which its standbys share, and the database's
 *     name
 * @param lsn a position between transactions, before which all is delivered; 0 before the first run
 * @param offsetAtLsn the offset of the first change after it
 * @param offset the first that is not delivered
 * @param tables by their names in SQL. One that is no longer read stays, so that its gap is noticed
 *     if it returns.
 * @param acceptsLoss whether the user has asked to start over, and no run has done so yet
 */
record Progress(
    String database,
    long lsn,
    long offsetAtLsn,
    long offset,
    Map<String, Copy> tables,
    boolean acceptsLoss,
    History history) {
  static final Progress NONE =
      new Progress("", 0, 0, 0, Map.of(), false, new History("", Commit.noneSince(0), 0));

  /** Two snapshots differ, so they get offsets that are far apart. */
  private static final long SNAPSHOT_SPACING = 1_000_000_000_000L;

  /** How far a table's snapshot is. */
  enum Stage {
    /** The sink may hold rows whose deletes were lost, and the user wants a truncate first. */
    STALE,
    PENDING,
    DONE
  }

  /**
   * One table's snapshot.
   *
   * @param membership the table's place in the publication, which no gap leaves unchanged
   * @param since the position from which its changes are given: that of the first attempt at the
   *     snapshot, since the sink may hold rows of any attempt. {@link #NOT_BEGUN} until then.
   * @param takenAt the position of the latest attempt
   */
  record Copy(String membership, Stage stage, long since, long takenAt) {
    static final long NOT_BEGUN = -1;

    /** Of a table that has been read, and whose changes have not been followed since. */
    static final Copy LAPSED = new Copy(Publication.NO_MEMBERSHIP, Stage.DONE, 0, 0);

    Copy at(Stage next) {
      return new Copy(membership, next, since, takenAt);
    }

    Copy attemptedAt(long lsn) {
      return new Copy(membership, stage, since == NOT_BEGUN ? lsn : since, lsn);
    }
  }

  /**
   * Tells the log that was read from one that has forked from it, in a failover or a restore.
   *
   * @param server when the server that was read had started; empty if that is not known
   * @param lastRead the newest transaction that was read, whether or not it is delivered
   * @param versionShift added to a position to give a change's version
   */
  record History(String server, Commit lastRead, long versionShift) {}

  Progress {
    tables = Map.copyOf(tables);
  }

  /** What is known of an earlier run whose checkpoint is lost: it lies before any slot. */
  Progress afterReading(String identity, List<SourceTable> read) {
    Map<String, Copy> lapsed = new HashMap<>();
    read.forEach(table -> lapsed.put(table.sql(), Copy.LAPSED));
    return new Progress(identity, 1, offsetAtLsn, offset, lapsed, acceptsLoss, history);
  }

  /** Whether a table of this name has been copied. A name with no schema matches in any. */
  boolean hasCopied(String name) {
    String ending = "." + name.replace("\"", "");
    return tables.entrySet().stream()
        .filter(table -> ("." + table.getKey().replace("\"", "")).endsWith(ending))
        .anyMatch(table -> table.getValue().stage == Stage.DONE);
  }

  Copy copyOf(SourceTable table) {
    return requireNonNull(tables.get(table.sql()));
  }

  Progress with(SourceTable table, Copy copy) {
    Map<String, Copy> all = new HashMap<>(tables);
    all.put(table.sql(), copy);
    return new Progress(database, lsn, offsetAtLsn, offset, all, acceptsLoss, history);
  }

  /** All that committed before {@code position} lies before {@code offsetThere}. */
  Progress reaching(long position, long offsetThere) {
    return new Progress(
        database,
        position,
        offsetThere,
        Math.max(offset, offsetThere),
        tables,
        acceptsLoss,
        history);
  }

  /** A table's snapshot ends at {@code end}, where the changes follow unless another does. */
  Progress copied(SourceTable table, long end) {
    return with(table, copyOf(table).at(Stage.DONE)).reaching(lsn, end);
  }

  Progress deliveredUpTo(long next, Commit lastRead) {
    History read = new History(history.server, lastRead, history.versionShift);
    return new Progress(
        database, lsn, offsetAtLsn, Math.max(offset, next), tables, acceptsLoss, read);
  }

  /** The same history, for a server that goes on with the same log. */
  History continuedOn(String server) {
    return new History(server, history.lastRead, history.versionShift);
  }

  /**
   * A history that starts at a position. Its versions stay above all earlier ones, whatever that
   * is.
   */
  History begunAnewOn(String server, long position) {
    long furthest =
        tables.values().stream()
            .mapToLong(Copy::takenAt)
            .reduce(Math.max(lsn, history.lastRead.lsn()), Math::max);
    long shift = history.versionShift + Math.max(0, furthest + 1 - position);
    return new History(server, Commit.noneSince(position), shift);
  }

  /** Resumes at {@code position} with offsets that were never used. */
  Progress renumberedFrom(long position) {
    return reaching(position, (offset / SNAPSHOT_SPACING + 1) * SNAPSHOT_SPACING);
  }

  Progress startingOver() {
    Map<String, Copy> all = new HashMap<>(tables);
    all.replaceAll((_, copy) -> copy.stage == Stage.DONE ? copy.at(Stage.PENDING) : copy);
    return new Progress(database, lsn, offsetAtLsn, offset, all, true, history);
  }
}
