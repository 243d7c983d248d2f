package dev.weir.engine.checkpoint;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks how far each lane of one reader may be committed. A lane is a sequence of payloads with
 * offsets of its own, such as a Kafka partition or a file.
 */
public final class Ledger {
  private final RunErrorCounts errorCounts;
  private final ByteBudget budget;
  private final Map<Lane, LaneLedger> lanes = new HashMap<>();

  /** The lanes with something left to commit, so that a step does not visit finished lanes. */
  private final Set<LaneLedger> active = new LinkedHashSet<>();

  /** The group that new tickets join, while a stage may be holding records back. */
  private @Nullable CommitGroup group;

  public Ledger(RunErrorCounts errorCounts, ByteBudget budget) {
    this.errorCounts = errorCounts;
    this.budget = budget;
  }

  /**
   * Opens a ticket, on which the caller has the first hold.
   *
   * @param mixesPayloads whether the chain has a stage that may hold records back
   */
  public Ticket open(
      PolledBatch batch, BatchObserver observer, boolean mixesPayloads, long nowNanos) {
    LaneLedger lane = lanes.computeIfAbsent(batch.lane(), key -> new LaneLedger(key, errorCounts));
    active.add(lane);
    return lane.add(new Ticket(lane, batch, observer, mixesPayloads, group, budget, nowNanos));
  }

  /**
   * Opens a ticket for the records that stages emit when they are drained. The open group waits for
   * it, but it has no offset to commit.
   */
  public Ticket openForDrain(Payload placeholder, long nowNanos) {
    LaneLedger lane = new LaneLedger(placeholder.lane(), errorCounts);
    active.add(lane);
    PolledBatch batch =
        new PolledBatch(placeholder.lane(), List.of(placeholder), LaneLedger.NO_OFFSET, 0);
    return lane.add(new Ticket(lane, batch, BatchObserver.NONE, true, group, budget, nowNanos));
  }

  /** Tickets from now on join a {@link CommitGroup}, until {@link #closeGroup()}. */
  public void openGroup(long nowNanos) {
    if (group == null) {
      group = new CommitGroup(nowNanos);
    }
  }

  /** The stages hold no more records, or none that they will still emit. */
  public void closeGroup() {
    if (group != null) {
      group.close();
      group = null;
    }
  }

  public boolean isGroupOpen() {
    return group != null;
  }

  /** For how long the open group has blocked commits. */
  public long groupAgeNanos(long nowNanos) {
    return group == null ? 0 : nowNanos - group.openedAtNanos();
  }

  /** True if a ticket of the open group has failed, so that all its records will be read again. */
  public boolean hasGroupFailed() {
    return group != null && group.failure() != null;
  }

  /**
   * Moves each lane's committable offset over its released tickets.
   *
   * @throws WeirException if the error limit is exceeded
   */
  public void advance(long nowNanos) {
    for (LaneLedger lane : active) {
      lane.advance(nowNanos);
    }
    active.removeIf(LaneLedger::isFullyCommitted);
  }

  /** The offsets that have moved since the last commit, in a map that the caller may change. */
  public Map<Lane, Long> committable() {
    Map<Lane, Long> offsets = new LinkedHashMap<>();
    for (LaneLedger lane : active) {
      if (lane.committable() != LaneLedger.NO_OFFSET && lanes.containsKey(lane.lane)) {
        offsets.put(lane.lane, lane.committable());
      }
    }
    return offsets;
  }

  /** The source has stored the offsets that {@link #committable()} has just returned. */
  public void committed() {
    active.forEach(LaneLedger::committed);
    active.removeIf(LaneLedger::isFullyCommitted);
  }

  public boolean awaitsDelivery(Set<Lane> among) {
    return active.stream().anyMatch(lane -> lane.awaitsDelivery() && among.contains(lane.lane));
  }

  /** Forgets lanes that the reader has lost. Returns whether all their records were delivered. */
  public boolean revoke(Set<Lane> lost) {
    boolean delivered = true;
    for (Lane key : lost) {
      LaneLedger lane = lanes.remove(key);
      if (lane != null) {
        active.remove(lane);
        lane.revoke();
        delivered &= !lane.awaitsDelivery() && lane.stall() == null;
      }
    }
    return delivered;
  }

  /** The reader is closing, so whatever it has not committed will be read again. */
  public void close() {
    lanes.values().forEach(LaneLedger::revoke);
  }

  /** False if the lane has stalled, so that reading more of it would be in vain. */
  public boolean canAdvance(Lane key) {
    LaneLedger lane = lanes.get(key);
    return lane == null || lane.stall() == null;
  }

  public boolean anyCanAdvance() {
    for (LaneLedger lane : lanes.values()) {
      if (lane.stall() == null) {
        return true;
      }
    }
    return false;
  }

  public @Nullable Stall oldestStall() {
    Stall oldest = null;
    for (LaneLedger lane : active) {
      oldest = Stall.older(oldest, lane.stall());
    }
    return oldest;
  }

  /** When the oldest uncommitted batch was polled, or {@code Long.MAX_VALUE}. */
  public long oldestUncommittedNanos() {
    long oldest = Long.MAX_VALUE;
    for (LaneLedger lane : active) {
      oldest = Math.min(oldest, lane.oldestUncommittedNanos());
    }
    return oldest;
  }

  /** True if everything that was read is delivered and committed. */
  public boolean isFullyCommitted() {
    return active.isEmpty();
  }
}
