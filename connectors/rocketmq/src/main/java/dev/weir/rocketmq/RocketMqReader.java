package dev.weir.rocketmq;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.rocketmq.common.message.MessageQueue;
import org.jspecify.annotations.Nullable;

/** One worker's member of the group: it rebalances, polls its queues in turn, and commits them. */
final class RocketMqReader implements SourceReader {
  // A broker keeps a lock for a minute. Each heartbeat renews it, and it is trusted for less.
  private static final long MAX_HEARTBEAT_INTERVAL_NANOS = Duration.ofSeconds(5).toNanos();
  private static final long LOCK_TRUSTED_NANOS = Duration.ofSeconds(50).toNanos();
  private static final long RETRY_INTERVAL_NANOS = Duration.ofMillis(200).toNanos();

  private final RocketMqSourceConnection source;
  private final boolean isPreview;
  private final LaneListener listener;
  private final BrokerClient brokers;
  private final OffsetClient offsets;
  private final GroupMember member;

  /** Released by the connections' threads when a pull is answered or the group changes. */
  private final Semaphore wakeups = new Semaphore(0);

  private final AtomicBoolean groupHasChanged = new AtomicBoolean();
  private final List<AssignedQueue> assigned = new ArrayList<>();
  private Set<MessageQueue> locked = Set.of();
  private boolean hasAllAllocated;
  private long heartbeatNanos;
  private long rebalancedNanos;
  private int lastPolled;

  /** Joins the group at once, and so fails during an outage. A preview reads all queues alone. */
  RocketMqReader(RocketMqSourceConnection source, int worker, LaneListener listener) {
    this.source = source;
    this.listener = listener;
    isPreview = source.context.isPreview();
    brokers = new BrokerClient(source.settings, source.nameServers, this::onGroupChange);
    offsets = new OffsetClient(brokers, source.settings.group());
    member = new GroupMember(source, brokers, worker);
    try {
      if (isPreview) {
        startReading(source.queuesAtStart, Map.of());
      } else {
        heartbeat();
        rebalance();
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    wakeups.drainPermits();
    if (!isPreview) {
      maintainMembership(System.nanoTime());
    }
    PolledBatch batch = pollQueues(wanted);
    return batch == null && awaitWakeup(maxWait) ? pollQueues(wanted) : batch;
  }

  /** Refuses once the locks may have expired, since it could rewind a new owner's offsets. */
  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    if (isPreview) {
      return true;
    }
    if (System.nanoTime() - rebalancedNanos > LOCK_TRUSTED_NANOS) {
      return false;
    }
    commitAssigned(nextOffsets);
    return true;
  }

  @Override
  public boolean isExhausted() {
    return (isPreview || source.bounds.isReached()) && isReadToEnd();
  }

  /** Closing the connections leaves the group. */
  @Override
  public void close() {
    release(List.copyOf(assigned));
    member.setLocks(Set.of());
    brokers.close();
  }

  private @Nullable PolledBatch pollQueues(Predicate<Lane> wanted) {
    for (int tried = 0; tried < assigned.size(); tried++) {
      lastPolled = (lastPolled + 1) % assigned.size();
      AssignedQueue queue = assigned.get(lastPolled);
      PolledBatch batch = wanted.test(queue.lane()) ? queue.poll(brokers, wakeups::release) : null;
      if (batch != null) {
        return batch;
      }
    }
    return null;
  }

  private boolean awaitWakeup(Duration maxWait) {
    try {
      return wakeups.tryAcquire(maxWait.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void onGroupChange() {
    groupHasChanged.set(true);
    wakeups.release();
  }

  /** These requests also detect an outage while every queue is paused or idle. */
  private void maintainMembership(long nowNanos) {
    long interval =
        Math.min(MAX_HEARTBEAT_INTERVAL_NANOS, source.settings.brokerTimeout().toNanos() / 4);
    boolean heartbeatIsDue = nowNanos - heartbeatNanos >= interval;
    if (heartbeatIsDue) {
      heartbeat();
    }
    boolean retryIsDue =
        nowNanos - rebalancedNanos >= RETRY_INTERVAL_NANOS
            && (!hasAllAllocated || isWaitingForOtherMembers());
    if (groupHasChanged.getAndSet(false) || heartbeatIsDue || retryIsDue) {
      rebalance();
    }
  }

  private void heartbeat() {
    heartbeatNanos = System.nanoTime();
    member.heartbeat();
    Map<MessageQueue, Long> ends = offsets.ends(assigned.stream().map(AssignedQueue::id).toList());
    assigned.forEach(queue -> queue.publishLag(requireNonNull(ends.get(queue.id()))));
  }

  private void rebalance() {
    rebalancedNanos = System.nanoTime();
    Set<MessageQueue> allocated = member.allocateQueues();
    Set<MessageQueue> wanted = new HashSet<>(allocated);
    assigned.forEach(queue -> wanted.add(queue.id()));
    // Locks are renewed first, so that they outlast a drain and no lost queue is committed.
    Set<MessageQueue> granted = member.setLocks(wanted);
    var lost = assignedWhere(queue -> locked.contains(queue) && !granted.contains(queue));
    if (!lost.isEmpty()) {
      release(lost);
      listener.lost(lanesOf(lost));
    }
    locked = granted;
    var revoked = assignedWhere(queue -> !allocated.contains(queue));
    if (!revoked.isEmpty()) {
      commitAssigned(listener.revoking(lanesOf(revoked)));
      release(revoked);
    }
    if (!allocated.equals(wanted)) {
      locked = member.setLocks(allocated);
    }
    assign(allocated);
    hasAllAllocated = assigned.size() == allocated.size() && locked.containsAll(allocated);
    if (isWaitingForOtherMembers()) {
      offsets.committed(source.queuesAtStart).forEach(source.bounds::committed);
    }
  }

  private void assign(Set<MessageQueue> allocated) {
    boolean needsLock = !member.isOnlyProcess();
    List<MessageQueue> added =
        allocated.stream()
            .filter(queue -> (!needsLock || locked.contains(queue)) && source.claimed.add(queue))
            .sorted()
            .toList();
    Map<MessageQueue, Long> starts = new HashMap<>(source.latestStarts);
    try {
      starts.putAll(offsets.committed(added));
    } catch (WeirException e) {
      added.forEach(source.claimed::remove);
      throw e;
    }
    startReading(added, starts);
  }

  private void startReading(List<MessageQueue> queues, Map<MessageQueue, Long> starts) {
    queues.forEach(id -> assigned.add(new AssignedQueue(id, starts.get(id), source, listener)));
  }

  private void release(List<AssignedQueue> queues) {
    assigned.removeAll(queues);
    queues.forEach(AssignedQueue::release);
  }

  private void commitAssigned(Map<Lane, Long> nextOffsets) {
    Map<MessageQueue, Long> own = new HashMap<>();
    for (AssignedQueue queue : assigned) {
      Long offset = nextOffsets.get(queue.lane());
      if (offset != null) {
        own.put(queue.id(), offset);
      }
    }
    offsets.commit(own);
    own.forEach(source.bounds::committed);
  }

  private boolean isWaitingForOtherMembers() {
    return source.bounds.isFinite() && !source.bounds.isReached() && isReadToEnd();
  }

  private boolean isReadToEnd() {
    return assigned.stream().allMatch(AssignedQueue::isReadToEnd);
  }

  private List<AssignedQueue> assignedWhere(Predicate<MessageQueue> condition) {
    return assigned.stream().filter(queue -> condition.test(queue.id())).toList();
  }

  private static Set<Lane> lanesOf(List<AssignedQueue> queues) {
    return queues.stream().map(AssignedQueue::lane).collect(toSet());
  }
}
