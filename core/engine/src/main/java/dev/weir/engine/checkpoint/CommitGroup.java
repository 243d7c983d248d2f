package dev.weir.engine.checkpoint;

import org.jspecify.annotations.Nullable;

/**
 * The tickets, of any lanes, from one moment at which the chain's stages held nothing to the next.
 * Any of their records may have gone out under any later ticket of the group, so they are committed
 * together or not at all.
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

  /** Counts a ticket that has joined or, if negative, has been released. */
  void expect(int tickets) {
    unreleased += tickets;
  }

  /** The stages hold nothing more. */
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
