package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a slot still continues from the stored checkpoint.
 *
 * @param server the server's start time
 */
record SlotContinuity(ReplicationSlot slot, Publication publication, String server) {
  /** Returns why the slot cannot resume from the stored LSN, or null if it can. */
  @Nullable String findLoss(ReplicationSlot.@Nullable State state, PostgresCheckpoint stored) {
    if (state == null) {
      return "the slot " + slot.name() + " no longer exists";
    }
    if (!state.isValid()) {
      return "the server has invalidated the slot " + slot.name();
    }
    if (!publication.exists()) {
      return "the publication no longer exists";
    }
    if (stored.lsn() != 0 && state.confirmedLsn() > stored.lsn()) {
      return "the slot " + slot.name() + " was made anew, or another reader has advanced it";
    }
    if (stored.lsn() > slot.endOfLog()) {
      return "the server's log ends before the checkpoint";
    }
    return hasForked(state, stored)
        ? "the server's log has forked from the one that was read, as in a failover or a restore"
        : null;
  }

  /**
   * Whether the server's WAL differs from the one that was read: it lacks the last transaction
   * read, or has others between that one and the checkpoint. Comparing timelines would not do,
   * because a copy of the data directory that is simply started keeps its timeline.
   */
  private boolean hasForked(ReplicationSlot.State state, PostgresCheckpoint stored) {
    if (server.equals(stored.history().server())) {
      return false;
    }
    Commit last = stored.history().lastRead();
    long from = Math.max(last.lsn(), state.confirmedLsn());
    // The slot does not return a transaction that has been confirmed.
    boolean holdsLast = last.exists() && last.lsn() == from;
    long end = holdsLast ? Math.max(stored.lsn(), from + 1) : stored.lsn();
    List<Commit> expected = holdsLast ? List.of(last) : List.of();
    try {
      return from < end && !slot.commitsBetween(from, end, publication).equals(expected);
    } catch (WeirException e) {
      if (ReplicationStream.LOST_CHANGES_STATES.contains(
          requireNonNullElse(e.field(ErrorField.SERVER_CODE), ""))) {
        return true;
      }
      throw e;
    }
  }
}
