package dev.weir.engine.checkpoint;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The tickets of one lane during one assignment, oldest first. A later assignment of the lane gets
 * a new ledger, so an acknowledgement from an earlier one moves nothing.
 */
final class LaneLedger {
  static final long NOTHING = -1;

  private final Lane lane;
  private final Deque<Ticket> tickets = new ArrayDeque<>();
  private final Deque<Held> held = new ArrayDeque<>(0);
  private final LimitWatch earlyWatch;
  private final LimitWatch finalWatch;
  private long payloadsSeen;
  private long committable = NOTHING;
  private long committableSinceNanos;
  private long lastCommitted = NOTHING;
  private long ceiling = Long.MAX_VALUE;
  private boolean ended;
  private volatile boolean withdrawn;
  private @Nullable Stall stall;

  /** An offset whose tickets are released, and which waits for the rest of their group. */
  private record Held(CommitGroup group, long nextOffset, long polledAtNanos) {}

  LaneLedger(Lane lane, LimitWatches watches) {
    this.lane = lane;
    this.earlyWatch = watches.newEarlyWatch();
    this.finalWatch = watches.newFinalWatch();
  }

  Ticket open(
      PolledBatch batch,
      boolean holdsRecords,
      @Nullable CommitGroup group,
      ByteBudget budget,
      long nowNanos) {
    Ticket ticket = new Ticket(this, batch, payloadsSeen, holdsRecords, group, budget, nowNanos);
    payloadsSeen += ticket.size();
    mergeLastTickets();
    tickets.addLast(ticket);
    return ticket;
  }

  /** The last ticket has given up its last payloads, which the next will have. */
  void takeBack(int payloads) {
    payloadsSeen -= payloads;
  }

  /** Behind one slow delivery, spent tickets would pile up. */
  private void mergeLastTickets() {
    Ticket last = tickets.pollLast();
    if (last != null) {
      if (last.isSpent() && !tickets.isEmpty() && tickets.getLast().isSpent()) {
        last.replace(tickets.removeLast());
      }
      tickets.addLast(last);
    }
  }

  /**
   * Moves the committable offset over the delivered tickets at the front.
   *
   * @throws WeirException if one of them passes the error limit
   */
  void advance(long nowNanos) {
    while (!tickets.isEmpty() && tickets.getFirst().isReleased()) {
      Ticket ticket = tickets.removeFirst();
      if (!ended) {
        pass(ticket, nowNanos);
      }
    }
    passGroups();
  }

  private void pass(Ticket ticket, long nowNanos) {
    WeirException exceeded = ticket.checkErrorLimit(finalWatch);
    ended = exceeded != null || ticket.isCutShort();
    if (exceeded != null) {
      stall(exceeded, nowNanos);
      throw exceeded.with(ErrorField.LANE, lane);
    }
    CommitGroup group = ticket.group();
    if (group == null) {
      allow(ticket.nextOffset(), ticket.polledAtNanos());
      return;
    }
    Held last = held.peekLast();
    boolean covers =
        last != null
            && (last.group.equals(group) || (last.group.isDelivered() && group.isDelivered()));
    long polledAtNanos = covers ? held.removeLast().polledAtNanos : ticket.polledAtNanos();
    held.addLast(new Held(group, ticket.nextOffset(), polledAtNanos));
  }

  private void passGroups() {
    while (!held.isEmpty() && held.getFirst().group.isDelivered()) {
      Held first = held.removeFirst();
      allow(first.nextOffset, first.polledAtNanos);
    }
    Stall failure = held.isEmpty() ? null : held.getFirst().group.failure();
    if (failure != null) {
      ended = true;
      held.clear();
      stall(failure.cause(), failure.sinceNanos());
    }
  }

  private void allow(long nextOffset, long polledAtNanos) {
    if (committable == NOTHING) {
      committableSinceNanos = polledAtNanos;
    }
    committable = nextOffset;
  }

  /** As {@link Ticket#checkLaneSoFar}. */
  @Nullable WeirException checkSoFar() {
    LimitWatch trial = finalWatch.copy();
    for (Ticket ticket : tickets) {
      WeirException exceeded = ticket.checkErrorLimit(trial);
      if (exceeded != null) {
        return exceeded.with(ErrorField.LANE, lane);
      }
    }
    return null;
  }

  /** The offset to commit, or {@link #NOTHING} if it has not moved since the last commit. */
  long committable() {
    return committable <= ceiling ? committable : ceiling > lastCommitted ? ceiling : NOTHING;
  }

  void committed() {
    lastCommitted = Math.max(lastCommitted, committable());
    committable = NOTHING;
  }

  /** Nothing from this offset on is committed any more. */
  void commitAtMost(long offset) {
    ceiling = Math.min(ceiling, offset);
  }

  void withdraw() {
    withdrawn = true;
  }

  /** Whether another reader will read again what is not committed. Any thread may ask. */
  boolean isWithdrawn() {
    return withdrawn;
  }

  boolean awaitsDelivery() {
    return !tickets.isEmpty() || !held.isEmpty();
  }

  /** When the oldest batch that is not yet committed was polled, or {@code Long.MAX_VALUE}. */
  long oldestUncommittedNanos() {
    long stalled = stall == null ? Long.MAX_VALUE : stall.sinceNanos();
    if (committable != NOTHING) {
      return Math.min(stalled, committableSinceNanos);
    }
    if (!held.isEmpty()) {
      return Math.min(stalled, held.getFirst().polledAtNanos);
    }
    return tickets.isEmpty() ? stalled : Math.min(stalled, tickets.getFirst().polledAtNanos());
  }

  void stall(WeirException cause, long nowNanos) {
    if (stall == null) {
      stall = new Stall(cause, nowNanos);
    }
  }

  @Nullable Stall stall() {
    return stall;
  }

  /** Whether all that has been read is delivered and committed. */
  boolean isClean() {
    return !awaitsDelivery() && committable == NOTHING && stall == null;
  }

  Lane lane() {
    return lane;
  }

  LimitWatch earlyWatch() {
    return earlyWatch;
  }
}
