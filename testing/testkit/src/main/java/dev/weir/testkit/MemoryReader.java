package dev.weir.testkit;

import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import dev.weir.testkit.MemoryLane.Rebalance;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One worker's reader of a {@link MemorySource}. All shared state is under the source's lock. */
final class MemoryReader implements SourceReader {
  private final MemorySource source;
  private final int worker;
  private final LaneListener listener;
  private int nextLane;
  private boolean hasReachedEnd;

  MemoryReader(MemorySource source, int worker, LaneListener listener) {
    this.source = source;
    this.worker = worker;
    this.listener = listener;
    ownLanes().forEach(MemoryLane::seekToCommit);
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    takeRebalances().forEach(this::release);
    synchronized (source) {
      if (!source.pollFailures.isEmpty()) {
        throw source.pollFailures.remove();
      }
      List<MemoryLane> lanes = ownLanes();
      for (int i = 0; i < lanes.size(); i++) {
        MemoryLane lane = lanes.get(nextLane++ % lanes.size());
        int count = Math.min(source.batchSize, source.window - lane.uncommitted());
        if (count > 0 && lane.unpolled() > 0 && wanted.test(lane.lane)) {
          return lane.poll(Math.min(count, lane.unpolled()));
        }
      }
      return null;
    }
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    synchronized (source) {
      if (!source.commitFailures.isEmpty()) {
        throw source.commitFailures.remove();
      }
      if (source.isCommitDeferred) {
        source.isCommitDeferred = false;
        return false;
      }
      source.commit(worker, nextOffsets);
      return true;
    }
  }

  @Override
  public boolean hasWindow() {
    synchronized (source) {
      return source.window != MemorySource.NO_WINDOW;
    }
  }

  @Override
  public boolean awaitsCommit() {
    synchronized (source) {
      return ownLanes().stream().anyMatch(lane -> lane.uncommitted() == source.window);
    }
  }

  @Override
  public boolean isExhausted() {
    synchronized (source) {
      boolean isExhausted =
          source.isFinite() && ownLanes().stream().allMatch(lane -> lane.unpolled() == 0);
      hasReachedEnd |= isExhausted;
      return isExhausted;
    }
  }

  private List<MemoryLane> ownLanes() {
    return source.lanes.stream().filter(lane -> lane.owner == worker).toList();
  }

  private Map<MemoryLane, Rebalance> takeRebalances() {
    Map<MemoryLane, Rebalance> rebalances = new LinkedHashMap<>();
    synchronized (source) {
      for (MemoryLane lane : ownLanes()) {
        if (lane.rebalance != null) {
          rebalances.put(lane, lane.rebalance);
          lane.rebalance = null;
        }
      }
    }
    return rebalances;
  }

  /** Calls the listener without the lock, because it blocks until the lane is delivered. */
  private void release(MemoryLane lane, Rebalance rebalance) {
    if (rebalance.isGraceful()) {
      source.commit(worker, listener.revoking(Set.of(lane.lane)));
    } else {
      listener.lost(Set.of(lane.lane));
    }
    synchronized (source) {
      // A worker that has reached its end may be stopping, so it is assigned no new lane.
      MemoryReader target = source.readers.get(rebalance.toWorker());
      if (target != null && !target.hasReachedEnd) {
        lane.owner = rebalance.toWorker();
      }
      lane.seekToCommit();
    }
  }
}
