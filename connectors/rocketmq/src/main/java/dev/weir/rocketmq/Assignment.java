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

/** The queues that one reader holds: their coming and going, and their commits. */
final class Assignment {
  /** Well inside the minute for which a broker keeps a lock. */
  private static final Duration MAX_HEARTBEAT_INTERVAL = Duration.ofSeconds(5);

  private static final long LOCK_TRUSTED_NANOS = Duration.ofSeconds(50).toNanos();
  private static final long WAITING_INTERVAL_NANOS = Duration.ofMillis(200).toNanos();

  private final Run run;
  private final LaneListener listener;
  private final Offsets offsets;
  private final Membership membership;
  private final Puller puller;
  private final long heartbeatIntervalNanos;
  private final List<HeldQueue> held = new ArrayList<>();
  private Set<MessageQueue> locked = Set.of();
  private boolean hasWholeShare;
  private long beatNanos;
  private long balancedNanos;

  Assignment(Run run, int worker, LaneListener listener, Brokers brokers, Puller puller) {
    this.run = run;
    this.listener = listener;
    this.puller = puller;
    offsets = new Offsets(brokers, run.settings().group());
    membership = new Membership(run, brokers, worker);
    heartbeatIntervalNanos =
        Math.min(MAX_HEARTBEAT_INTERVAL.toNanos(), run.settings().brokerTimeout().toNanos() / 4);
  }

  /** Joins the group. A preview joins none, and holds every queue from its start. */
  void open(long nowNanos) {
    if (run.context().isPreview()) {
      run.queues().forEach(queue -> held.add(new HeldQueue(queue, null, run, puller, listener)));
    } else {
      beat(nowNanos);
      rebalance(nowNanos);
    }
  }

  List<HeldQueue> queues() {
    return held;
  }

  /** Does what is due. Its requests also find an outage while every lane is paused or quiet. */
  void tend(boolean groupHasChanged, long nowNanos) {
    if (run.context().isPreview()) {
      return;
    }
    boolean beatIsDue = nowNanos - beatNanos >= heartbeatIntervalNanos;
    if (beatIsDue) {
      beat(nowNanos);
    }
    boolean mayAskAgain = nowNanos - balancedNanos >= WAITING_INTERVAL_NANOS;
    if (beatIsDue || groupHasChanged || (mayAskAgain && (!hasWholeShare || awaitsOthers()))) {
      rebalance(nowNanos);
    }
  }

  /** Refuses after a long pause, when the queues may have a new owner whom this would rewind. */
  boolean commit(Map<Lane, Long> nextOffsets, long nowNanos) {
    if (run.context().isPreview()) {
      return true;
    }
    if (nowNanos - balancedNanos > LOCK_TRUSTED_NANOS) {
      return false;
    }
    store(nextOffsets);
    return true;
  }

  boolean isExhausted() {
    return (run.context().isPreview() || run.bounds().isReached()) && isReadToEnd();
  }

  void close() {
    release(List.copyOf(held));
    membership.leave();
  }

  private void beat(long nowNanos) {
    beatNanos = nowNanos;
    membership.beat(run.route());
    Map<MessageQueue, Long> ends = offsets.ends(held.stream().map(HeldQueue::id).toList());
    held.forEach(queue -> queue.publishLag(requireNonNull(ends.get(queue.id()))));
  }

  private void rebalance(long nowNanos) {
    balancedNanos = nowNanos;
    Set<MessageQueue> share = membership.share(run.route());
    Set<MessageQueue> wanted = new HashSet<>(share);
    held.forEach(queue -> wanted.add(queue.id()));
    // Renewed before a drain, so that the locks outlast it, and a lost queue is not committed.
    Set<MessageQueue> granted = membership.lockOnly(wanted);
    lose(heldWhere(queue -> locked.contains(queue) && !granted.contains(queue)));
    locked = granted;
    if (!share.equals(wanted)) {
      revoke(heldWhere(queue -> !share.contains(queue)));
      locked = membership.lockOnly(share);
    }
    take(share);
    hasWholeShare = held.size() == share.size() && locked.containsAll(share);
    if (awaitsOthers()) {
      offsets.committed(run.queues()).forEach(run.bounds()::committed);
    }
  }

  private void take(Set<MessageQueue> share) {
    boolean needsLock = !membership.isOnlyProcess();
    List<MessageQueue> taken =
        share.stream()
            .filter(queue -> (!needsLock || locked.contains(queue)) && run.claimed().add(queue))
            .sorted()
            .toList();
    Map<MessageQueue, Long> starts = new HashMap<>(run.latestStarts());
    try {
      starts.putAll(offsets.committed(taken));
    } catch (WeirException e) {
      taken.forEach(run.claimed()::remove);
      throw e;
    }
    for (MessageQueue queue : taken) {
      held.add(new HeldQueue(queue, starts.get(queue), run, puller, listener));
    }
  }

  private void revoke(List<HeldQueue> queues) {
    if (!queues.isEmpty()) {
      store(listener.revoking(lanesOf(queues)));
      release(queues);
    }
  }

  private void lose(List<HeldQueue> queues) {
    if (!queues.isEmpty()) {
      release(queues);
      listener.lost(lanesOf(queues));
    }
  }

  private void release(List<HeldQueue> queues) {
    held.removeAll(queues);
    for (HeldQueue queue : queues) {
      queue.release();
      run.claimed().remove(queue.id());
    }
  }

  private void store(Map<Lane, Long> nextOffsets) {
    Map<MessageQueue, Long> own = new HashMap<>();
    for (HeldQueue queue : held) {
      Long offset = nextOffsets.get(queue.lane());
      if (offset != null) {
        own.put(queue.id(), offset);
      }
    }
    offsets.commit(own);
    own.forEach(run.bounds()::committed);
  }

  /** Whether all that is left of a finite run is in the hands of other members. */
  private boolean awaitsOthers() {
    return run.bounds().isFinite() && !run.bounds().isReached() && isReadToEnd();
  }

  private boolean isReadToEnd() {
    return held.stream().allMatch(HeldQueue::isReadToEnd);
  }

  private List<HeldQueue> heldWhere(Predicate<MessageQueue> condition) {
    return held.stream().filter(queue -> condition.test(queue.id())).toList();
  }

  private static Set<Lane> lanesOf(List<HeldQueue> queues) {
    return queues.stream().map(HeldQueue::lane).collect(toSet());
  }
}
