package dev.weir.engine.checkpoint;

import org.jspecify.annotations.Nullable;

/**
 * The tickets, of any lanes, that were opened while a stage was holding records back. The stage may
 * emit a record of one ticket under any later ticket of the group, so the group's offsets are
 * committed together or not at all.
 */
final class CommitGroup {
  private final long openedAtNanos;
  private int unreleased;
  private boolean closed;
  private @Nullable Stall failure;

  CommitGroup(long nowNanos) {
    openedAtNanos = nowNanos;
  }

  long openedAtNanos() {
    return openedAtNanos;
  }

  void ticketOpened() {
    unreleased++;
  }

  void ticketReleased() {
    unreleased--;
  }

  /** The stages hold no more records, so no further ticket joins. */
  void close() {
    closed = true;
  }

  void fail(Stall stall) {
    failure = Stall.older(failure, stall);
  }

  @Nullable Stall failure() {
    return failure;
  }

  boolean isDelivered() {
    return closed && unreleased == 0 && failure == null;
  }
}
