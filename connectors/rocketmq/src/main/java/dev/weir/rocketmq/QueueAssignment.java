package dev.weir.rocketmq;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.rocketmq.common.message.MessageQueue;

/** The queues that are assigned to one reader. It rebalances them, and commits their offsets. */
final class QueueAssignment {
  /** Well inside the minute for which a broker keeps a lock. */
  private static final Duration MAX_HEARTBEAT_INTERVAL = Duration.ofSeconds(5);

  private static final long LOCK_TRUSTED_NANOS = Duration.ofSeconds(50).toNanos();
  private static final long RETRY_INTERVAL_NANOS = Duration.ofMillis(200).toNanos();

  private final ConsumerContext consumer;
  private final LaneListener listener;
  private final OffsetClient offsets;
  private final GroupMember member;
  private final PullClient pullClient;
  private final long heartbeatIntervalNanos;
  private final List<AssignedQueue> assigned = new ArrayList<>();
  private Set<MessageQueue> locked = Set.of();
  private boolean hasAllAllocated;
  private long heartbeatNanos;
  private long rebalancedNanos;

  QueueAssignment(
      ConsumerContext consumer,
      int worker,
      LaneListener listener,
      BrokerClient brokers,
      PullClient pullClient) {
    this.consumer = consumer;
    this.listener = listener;
    this.pullClient = pullClient;
    offsets = new OffsetClient(brokers, consumer.settings().group());
    member = new GroupMember(consumer, brokers, worker);
    heartbeatIntervalNanos =
        Math.min(
            MAX_HEARTBEAT_INTERVAL.toNanos(), consumer.settings().brokerTimeout().toNanos() / 4);
  }

  /** Joins the group. A preview joins none, and reads every queue from its start. */
  void open(long nowNanos) {
    if (consumer.context().isPreview()) {
      consumer
          .queues()
          .forEach(
              queue ->
                  assigned.add(new AssignedQueue(queue, null, consumer, pullClient, listener)));
    } else {
      heartbeat(nowNanos);
      rebalance(nowNanos);
    }
  }

  List<AssignedQueue> queues() {
    return assigned;
  }

  /**
   * Sends a heartbeat or rebalances when due. That also detects an outage while nothing is read.
   */
  void maintain(boolean groupHasChanged, long nowNanos) {
    if (consumer.context().isPreview()) {
      return;
    }
    boolean heartbeatIsDue = nowNanos - heartbeatNanos >= heartbeatIntervalNanos;
    if (heartbeatIsDue) {
      heartbeat(nowNanos);
    }
    boolean retryIsDue = nowNanos - rebalancedNanos >= RETRY_INTERVAL_NANOS;
    if (heartbeatIsDue
        || groupHasChanged
        || (retryIsDue && (!hasAllAllocated || isWaitingForOtherMembers()))) {
      rebalance(nowNanos);
    }
  }

  /** Refuses once the locks may have expired, since it could rewind a new owner's offsets. */
  boolean commit(Map<Lane, Long> nextOffsets, long nowNanos) {
    if (consumer.context().isPreview()) {
      return true;
    }
    if (nowNanos - rebalancedNanos > LOCK_TRUSTED_NANOS) {
      return false;
    }
    store(nextOffsets);
    return true;
  }

  boolean isExhausted() {
    return (consumer.context().isPreview() || consumer.bounds().isReached()) && isReadToEnd();
  }

  void close() {
    release(List.copyOf(assigned));
    member.leave();
  }

  private void heartbeat(long nowNanos) {
    heartbeatNanos = nowNanos;
    member.heartbeat(consumer.route());
    Map<MessageQueue, Long> ends = offsets.ends(assigned.stream().map(AssignedQueue::id).toList());
    assigned.forEach(queue -> queue.publishLag(requireNonNull(ends.get(queue.id()))));
  }

  private void rebalance(long nowNanos) {
    rebalancedNanos = nowNanos;
    Set<MessageQueue> allocated = member.allocateQueues(consumer.route());
    Set<MessageQueue> wanted = new HashSet<>(allocated);
    assigned.forEach(queue -> wanted.add(queue.id()));
    // The locks are renewed first, so that they outlast the drain of the revoked queues, and so
    // that a queue whose lock is lost is not committed.
    Set<MessageQueue> granted = member.setLocks(wanted);
    lose(assignedWhere(queue -> locked.contains(queue) && !granted.contains(queue)));
    locked = granted;
    if (!allocated.equals(wanted)) {
      revoke(assignedWhere(queue -> !allocated.contains(queue)));
      locked = member.setLocks(allocated);
    }
    assign(allocated);
    hasAllAllocated = assigned.size() == allocated.size() && locked.containsAll(allocated);
    if (isWaitingForOtherMembers()) {
      offsets.committed(consumer.queues()).forEach(consumer.bounds()::committed);
    }
  }

  private void assign(Set<MessageQueue> allocated) {
    boolean needsLock = !member.isOnlyProcess();
    List<MessageQueue> added =
        allocated.stream()
            .filter(
                queue ->
                    (!needsLock || locked.contains(queue)) && consumer.claimedQueues().add(queue))
            .sorted()
            .toList();
    Map<MessageQueue, Long> starts = new HashMap<>(consumer.latestStarts());
    try {
      starts.putAll(offsets.committed(added));
    } catch (WeirException e) {
      added.forEach(consumer.claimedQueues()::remove);
      throw e;
    }
    for (MessageQueue queue : added) {
      assigned.add(new AssignedQueue(queue, starts.get(queue), consumer, pullClient, listener));
    }
  }

  private void revoke(List<AssignedQueue> queues) {
    if (!queues.isEmpty()) {
      store(listener.revoking(lanesOf(queues)));
      release(queues);
    }
  }

  private void lose(List<AssignedQueue> queues) {
    if (!queues.isEmpty()) {
      release(queues);
      listener.lost(lanesOf(queues));
    }
  }

  private void release(List<AssignedQueue> queues) {
    assigned.removeAll(queues);
    for (AssignedQueue queue : queues) {
      queue.release();
      consumer.claimedQueues().remove(queue.id());
    }
  }

  private void store(Map<Lane, Long> nextOffsets) {
    Map<MessageQueue, Long> own = new HashMap<>();
    for (AssignedQueue queue : assigned) {
      Long offset = nextOffsets.get(queue.lane());
      if (offset != null) {
        own.put(queue.id(), offset);
      }
    }
    offsets.commit(own);
    own.forEach(consumer.bounds()::committed);
  }

  /** Whether a finite run has only the queues of other members left to wait for. */
  private boolean isWaitingForOtherMembers() {
    return consumer.bounds().isFinite() && !consumer.bounds().isReached() && isReadToEnd();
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
