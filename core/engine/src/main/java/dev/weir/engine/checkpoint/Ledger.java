package dev.weir.engine.checkpoint;

import dev.weir.api.error.WeirException;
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

/** The lanes that one reader has given data of, and how far each may be committed. */
public final class Ledger {
  private final LimitWatches watches;
  private final ByteBudget budget;
  private final Map<Lane, LaneLedger> lanes = new HashMap<>();

  /** The lanes that are not clean, so that a step's cost does not grow with the finished ones. */
  private final Set<LaneLedger> active = new LinkedHashSet<>();

  /** The group of which the chain's stages may hold records. */
  private @Nullable CommitGroup group;

  public Ledger(LimitWatches watches, ByteBudget budget) {
    this.watches = watches;
    this.budget = budget;
  }

  /**
   * Opens a ticket, which the caller holds.
   *
   * @param holdsRecords whether the chain has a stage that may hold records back
   */
  public Ticket open(PolledBatch batch, boolean holdsRecords, long nowNanos) {
    LaneLedger lane = lanes.computeIfAbsent(batch.lane(), key -> new LaneLedger(key, watches));
    active.add(lane);
    return lane.open(batch, holdsRecords, group, budget, nowNanos);
  }

  /** The tickets from now on are committed only together, after {@link #closeGroup()}. */
  public void openGroup(long nowNanos) {
    if (group == null) {
      group = new CommitGroup(nowNanos);
    }
  }

  /** The stages hold nothing, or nothing that will go out. */
  public void closeGroup() {
    if (group != null) {
      group.close();
      group = null;
    }
  }

  public boolean isGroupOpen() {
    return group != null;
  }

  /** For how long the open group has kept commits back. */
  public long groupAgeNanos(long nowNanos) {
    return group == null ? 0 : nowNanos - group.openedAtNanos();
  }

  /** Whether all that the stages hold will be read again. */
  public boolean hasGroupFailed() {
    return group != null && group.failure() != null;
  }

  /**
   * Opens a ticket for records that come from no lane: it must be delivered, but commits nothing.
   */
  public Ticket openOutsideLanes(Payload placeholder, long nowNanos) {
    LaneLedger lane = new LaneLedger(placeholder.lane(), watches);
    active.add(lane);
    PolledBatch batch =
        new PolledBatch(placeholder.lane(), List.of(placeholder), LaneLedger.NOTHING, 0);
    return lane.open(batch, true, group, budget, nowNanos);
  }

  /**
   * Takes note of what has been delivered.
   *
   * @throws WeirException if the error limit is passed
   */
  public void advance(long nowNanos) {
    for (LaneLedger lane : active) {
      lane.advance(nowNanos);
    }
    active.removeIf(LaneLedger::isClean);
  }

  /** The offsets that have moved since the last commit. */
  public Map<Lane, Long> committable() {
    Map<Lane, Long> offsets = new LinkedHashMap<>();
    for (LaneLedger lane : active) {
      if (lane.committable() != LaneLedger.NOTHING && lanes.containsKey(lane.lane())) {
        offsets.put(lane.lane(), lane.committable());
      }
    }
    return offsets;
  }

  /** What {@link #committable()} has just given is committed. */
  public void committed() {
    active.forEach(LaneLedger::committed);
    active.removeIf(LaneLedger::isClean);
  }

  public boolean awaitsDelivery(Set<Lane> among) {
    return active.stream().anyMatch(lane -> lane.awaitsDelivery() && among.contains(lane.lane()));
  }

  /** Forgets lanes that have moved away, and returns whether all that they gave was delivered. */
  public boolean remove(Set<Lane> gone) {
    boolean delivered = true;
    for (Lane key : gone) {
      LaneLedger lane = lanes.remove(key);
      if (lane != null) {
        active.remove(lane);
        lane.withdraw();
        delivered &= !lane.awaitsDelivery() && lane.stall() == null;
      }
    }
    return delivered;
  }

  /** The reader is closing, so whatever it has not committed will be read again. */
  public void withdrawAll() {
    lanes.values().forEach(LaneLedger::withdraw);
  }

  public boolean canMove(Lane key) {
    LaneLedger lane = lanes.get(key);
    return lane == null || lane.stall() == null;
  }

  public boolean anyCanMove() {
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

  /** When the oldest batch that is not yet committed was polled, or {@code Long.MAX_VALUE}. */
  public long oldestUncommittedNanos() {
    long oldest = Long.MAX_VALUE;
    for (LaneLedger lane : active) {
      oldest = Math.min(oldest, lane.oldestUncommittedNanos());
    }
    return oldest;
  }

  /** Whether all that has been read is delivered and committed. */
  public boolean isClean() {
    return active.isEmpty();
  }
}
