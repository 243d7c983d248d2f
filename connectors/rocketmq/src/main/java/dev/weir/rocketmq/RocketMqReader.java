package dev.weir.rocketmq;

import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One worker's member of the group. It pulls all its queues at once, and polls them in turn. */
final class RocketMqReader implements SourceReader {
  /** Released by the connections' threads when a pull is answered or the group changes. */
  private final Semaphore wakeups = new Semaphore(0);

  private final AtomicBoolean groupHasChanged = new AtomicBoolean();
  private final BrokerClient brokers;
  private final QueueAssignment assignment;
  private int lastPolled;

  /** Joins the group at once, so that opening a reader fails during an outage. */
  RocketMqReader(ConsumerContext consumer, int worker, LaneListener listener) {
    brokers = new BrokerClient(consumer.settings(), consumer.nameServers(), this::onGroupChange);
    PullClient pullClient = new PullClient(consumer, brokers, wakeups::release);
    assignment = new QueueAssignment(consumer, worker, listener, brokers, pullClient);
    try {
      assignment.open(System.nanoTime());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    wakeups.drainPermits();
    assignment.maintain(groupHasChanged.getAndSet(false), System.nanoTime());
    PolledBatch batch = pollQueues(wanted);
    return batch == null && awaitWakeup(maxWait) ? pollQueues(wanted) : batch;
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    return assignment.commit(nextOffsets, System.nanoTime());
  }

  @Override
  public boolean isExhausted() {
    return assignment.isExhausted();
  }

  @Override
  public void close() {
    assignment.close();
    brokers.close();
  }

  private @Nullable PolledBatch pollQueues(Predicate<Lane> wanted) {
    List<AssignedQueue> queues = assignment.queues();
    for (int tried = 0; tried < queues.size(); tried++) {
      lastPolled = (lastPolled + 1) % queues.size();
      AssignedQueue queue = queues.get(lastPolled);
      PolledBatch batch = wanted.test(queue.lane()) ? queue.poll() : null;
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
}
