package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** The replication slot, which makes the server keep its WAL until changes are confirmed. */
record ReplicationSlot(PostgresSession session, String name) {
  private static final String STATE =
      """
      SELECT active, coalesce(wal_status <> 'lost' AND restart_lsn IS NOT NULL, false) AS valid,
             coalesce(database = current_database() AND plugin = 'pgoutput', false) AS fits,
             confirmed_flush_lsn - '0/0' AS confirmed, pg_current_wal_lsn() - restart_lsn AS held
      FROM pg_replication_slots WHERE slot_name = ?
      """;

  // A Begin message is the letter B, then the LSN and the time of its commit.
  private static final String COMMITS =
      """
      SELECT substring(data FROM 2 FOR 16)
      FROM pg_logical_slot_peek_binary_changes(
        ?, ?, NULL, 'proto_version', '1', 'publication_names', ?)
      WHERE get_byte(data, 0) = ascii('B')
        AND substring(data FROM 2 FOR 8) BETWEEN int8send(?) AND int8send(?)
      LIMIT 2
      """;

  /** {@link #COMMITS} makes the server decode all the slot's WAL up to the given LSN. */
  private static final Duration DECODING_TIMEOUT = Duration.ofMinutes(30);

  /** The server takes a moment to notice that the last reader has closed its connection. */
  private static final Duration RELEASE_WAIT = Duration.ofSeconds(5);

  private static final Duration RELEASE_POLL = Duration.ofMillis(20);

  /** A slot's state. It becomes invalid when the server removes WAL that it needs. */
  record State(boolean isActive, boolean isValid, long confirmedLsn, long heldBytes) {}

  Optional<State> state() {
    return session.query(STATE, this::stateOf, name).stream().findFirst();
  }

  /** Waits until no session reads the slot, and returns its state. */
  Optional<State> awaitIdle() {
    long startNanos = System.nanoTime();
    Optional<State> state = state();
    while (state.filter(State::isActive).isPresent()) {
      if (System.nanoTime() - startNanos > RELEASE_WAIT.toNanos()) {
        throw PostgresErrors.SLOT_IN_USE.because("it is active").with(ErrorField.RESOURCE, name);
      }
      LockSupport.parkNanos(RELEASE_POLL.toNanos());
      state = state();
    }
    return state;
  }

  /** Creates the slot and returns its first LSN. Blocks until open write transactions end. */
  long create() {
    String sql = "SELECT lsn - '0/0' FROM pg_create_logical_replication_slot(?, 'pgoutput')";
    return Long.parseLong(session.texts(sql, name).getFirst());
  }

  void drop() {
    var _ = session.texts("SELECT pg_drop_replication_slot(?)", name);
  }

  /** The LSN up to which the server has flushed its WAL. */
  long endOfLog() {
    return Long.parseLong(session.texts("SELECT pg_current_wal_flush_lsn() - '0/0'").getFirst());
  }

  private State stateOf(ResultSet row) throws SQLException {
    Settings.require(
        row.getBoolean("fits"), "slot", name + " is a slot of another database or another plugin");
    return new State(
        row.getBoolean("active"),
        row.getBoolean("valid"),
        row.getLong("confirmed"),
        row.getLong("held"));
  }

  /**
   * Returns why the slot cannot resume from the stored LSN, or null if it can.
   *
   * @param server the server's start time
   */
  @Nullable String findLoss(
      @Nullable State state, PostgresCheckpoint stored, Publication publication, String server) {
    if (state == null) {
      return "the slot " + name + " no longer exists";
    }
    if (!state.isValid()) {
      return "the server has invalidated the slot " + name;
    }
    if (!publication.exists()) {
      return "the publication no longer exists";
    }
    if (stored.lsn() != 0 && state.confirmedLsn() > stored.lsn()) {
      return "the slot " + name + " was made anew, or another reader has advanced it";
    }
    if (stored.lsn() > endOfLog()) {
      return "the server's log ends before the checkpoint";
    }
    return !server.equals(stored.history().server()) && hasForked(state, stored, publication)
        ? "the server's log has forked from the one that was read, as in a failover or a restore"
        : null;
  }

  /**
   * Whether the server's WAL differs from the one that was read: it lacks the last transaction
   * read, or has others between that one and the checkpoint. Comparing timelines would not do,
   * because a copy of the data directory that is simply started keeps its timeline.
   */
  private boolean hasForked(State state, PostgresCheckpoint stored, Publication publication) {

    Commit last = stored.history().lastRead();
    long from = Math.max(last.lsn(), state.confirmedLsn());
    // The slot does not return a transaction that has been confirmed.
    boolean holdsLast = last.exists() && last.lsn() == from;
    long end = holdsLast ? Math.max(stored.lsn(), from + 1) : stored.lsn();
    List<Commit> expected = holdsLast ? List.of(last) : List.of();
    try {
      return from < end && !commitsBetween(from, end, publication).equals(expected);
    } catch (WeirException e) {
      if (ReplicationStream.LOST_CHANGES_STATES.contains(
          requireNonNullElse(e.field(ErrorField.SERVER_CODE), ""))) {
        return true;
      }
      throw e;
    }
  }

  /** The first two published commits at {@code from} or later, and before {@code end}. */
  private List<Commit> commitsBetween(long from, long end, Publication publication) {
    return session.slowQuery(
        DECODING_TIMEOUT,
        COMMITS,
        row -> {
          ByteBuffer begin = ByteBuffer.wrap(row.getBytes(1));
          return new Commit(begin.getLong(), begin.getLong());
        },
        name,
        LogSequenceNumber.valueOf(end).asString(),
        publication.sql(),
        from,
        end - 1);
  }
}
