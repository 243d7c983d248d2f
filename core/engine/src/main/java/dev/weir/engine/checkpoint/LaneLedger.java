package dev.weir.engine.checkpoint;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The tickets of one lane during one assignment, oldest first, and the offset that may be
 * committed. A later assignment of the lane gets a new ledger, so a late acknowledgement from an
 * earlier one moves nothing.
 */
final class LaneLedger {
  static final long NO_OFFSET = -1;

  final Lane lane;
  final ErrorLimitTracker chainTracker;

  private final Deque<Ticket> tickets = new ArrayDeque<>();
  private final Deque<GroupOffset> groupOffsets = new ArrayDeque<>(0);
  private final ErrorLimitTracker deliveryTracker;
  private long payloadCount;
  private long committable = NO_OFFSET;
  private long committableSinceNanos;
  private long lastCommitted = NO_OFFSET;
  private long maxOffset = Long.MAX_VALUE;
  private volatile boolean revoked;
  private @Nullable Stall stall;

  /** True once a payload was left undelivered. Later tickets no longer move the offset. */
  private boolean hasGap;

  /** An offset whose tickets are released, and which waits for the rest of their group. */
  private record GroupOffset(CommitGroup group, long nextOffset, long polledAtNanos) {}

  LaneLedger(Lane lane, RunErrorCounts errorCounts) {
    this.lane = lane;
    this.chainTracker = new ErrorLimitTracker(errorCounts.limit(), errorCounts.chainErrors());
    this.deliveryTracker = new ErrorLimitTracker(errorCounts.limit(), errorCounts.deliveryErrors());
  }

  Ticket add(Ticket ticket) {
    payloadCount += ticket.size();
    mergeLastTickets();
    tickets.addLast(ticket);
    return ticket;
  }

  long payloadCount() {
    return payloadCount;
  }

  /** The last ticket has given up this many payloads, which the next ticket will have. */
  void takeBack(int payloads) {
    payloadCount -= payloads;
  }

  /** Keeps delivered tickets from piling up behind one that is slow. */
  private void mergeLastTickets() {
    Ticket last = tickets.pollLast();
    if (last != null) {
      if (last.isMergeable() && !tickets.isEmpty() && tickets.getLast().isMergeable()) {
        last.errors.mergeEarlier(tickets.removeLast().errors);
      }
      tickets.addLast(last);
    }
  }

  /**
   * Moves the committable offset over the released tickets at the front.
   *
   * @throws WeirException if one of them exceeds the error limit
   */
  void advance(long nowNanos) {
    while (!tickets.isEmpty() && tickets.getFirst().isReleased()) {
      Ticket ticket = tickets.removeFirst();
      if (!hasGap) {
        advanceOver(ticket, nowNanos);
      }
    }
    advanceOverGroups();
  }

  private void advanceOver(Ticket ticket, long nowNanos) {
    WeirException exceeded = ticket.errors.checkBatch(deliveryTracker);
    hasGap = exceeded != null || ticket.leavesGap();
    if (exceeded != null) {
      stall(exceeded, nowNanos);
      throw exceeded.with(ErrorField.LANE, lane);
    }
    CommitGroup group = ticket.group;
    if (group == null) {
      makeCommittable(ticket.nextOffset(), ticket.polledAtNanos);
      return;
    }
    GroupOffset last = groupOffsets.peekLast();
    boolean replacesLast =
        last != null
            && (last.group.equals(group) || (last.group.isDelivered() && group.isDelivered()));
    long polledAtNanos =
        replacesLast ? groupOffsets.removeLast().polledAtNanos : ticket.polledAtNanos;
    groupOffsets.addLast(new GroupOffset(group, ticket.nextOffset(), polledAtNanos));
  }

  private void advanceOverGroups() {
    while (!groupOffsets.isEmpty() && groupOffsets.getFirst().group.isDelivered()) {
      GroupOffset first = groupOffsets.removeFirst();
      makeCommittable(first.nextOffset, first.polledAtNanos);
    }
    Stall failure = groupOffsets.isEmpty() ? null : groupOffsets.getFirst().group.failure();
    if (failure != null) {
      hasGap = true;
      groupOffsets.clear();
      stall(failure.cause(), failure.sinceNanos());
    }
  }

  private void makeCommittable(long nextOffset, long polledAtNanos) {
    if (committable == NO_OFFSET) {
      committableSinceNanos = polledAtNanos;
    }
    committable = nextOffset;
  }

  /** See {@link ErrorTally#checkLaneSoFar}. */
  @Nullable WeirException checkErrorLimitSoFar() {
    ErrorLimitTracker trial = deliveryTracker.copy();
    for (Ticket ticket : tickets) {
      WeirException exceeded = ticket.errors.checkBatch(trial);
      if (exceeded != null) {
        return exceeded.with(ErrorField.LANE, lane);
      }
    }
    return null;
  }

  /** The offset to commit, or {@link #NO_OFFSET} if it has not moved since the last commit. */
  long committable() {
    if (committable <= maxOffset) {
      return committable;
    }
    return maxOffset > lastCommitted ? maxOffset : NO_OFFSET;
  }

  void committed() {
    lastCommitted = Math.max(lastCommitted, committable());
    committable = NO_OFFSET;
  }

  void commitAtMost(long offset) {
    maxOffset = Math.min(maxOffset, offset);
  }

  void revoke() {
    revoked = true;
  }

  /** True if another reader will read what is not committed. Any thread may ask. */
  boolean isRevoked() {
    return revoked;
  }

  boolean awaitsDelivery() {
    return !tickets.isEmpty() || !groupOffsets.isEmpty();
  }

  /** When the oldest uncommitted batch was polled, or {@code Long.MAX_VALUE}. */
  long oldestUncommittedNanos() {
    long stalled = stall == null ? Long.MAX_VALUE : stall.sinceNanos();
    if (committable != NO_OFFSET) {
      return Math.min(stalled, committableSinceNanos);
    }
    if (!groupOffsets.isEmpty()) {
      return Math.min(stalled, groupOffsets.getFirst().polledAtNanos);
    }
    return tickets.isEmpty() ? stalled : Math.min(stalled, tickets.getFirst().polledAtNanos);
  }

  void stall(WeirException cause, long nowNanos) {
    if (stall == null) {
      stall = new Stall(cause, nowNanos);
    }
  }

  @Nullable Stall stall() {
    return stall;
  }

  boolean isFullyCommitted() {
    return !awaitsDelivery() && committable == NO_OFFSET && stall == null;
  }
}
