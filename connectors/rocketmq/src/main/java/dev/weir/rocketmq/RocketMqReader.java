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

/** One worker's member of the group. It pulls all its queues at once, and gives them in turn. */
final class RocketMqReader implements SourceReader {
  /** Released by the links' threads whenever there may be something to do. */
  private final Semaphore news = new Semaphore(0);

  private final AtomicBoolean groupHasChanged = new AtomicBoolean();
  private final Brokers brokers;
  private final Assignment assignment;
  private int turn;

  /** Joins the group, so that no reader opens during an outage and passes for a healthy one. */
  RocketMqReader(Run run, int worker, LaneListener listener) {
    brokers = new Brokers(run.settings(), run.routes(), this::noteGroupChange);
    Puller puller = new Puller(run, brokers, news::release);
    assignment = new Assignment(run, worker, listener, brokers, puller);
    try {
      assignment.open(System.nanoTime());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    news.drainPermits();
    assignment.tend(groupHasChanged.getAndSet(false), System.nanoTime());
    PolledBatch batch = take(wanted);
    return batch == null && awaitNews(maxWait) ? take(wanted) : batch;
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

  private @Nullable PolledBatch take(Predicate<Lane> wanted) {
    List<HeldQueue> queues = assignment.queues();
    for (int tried = 0; tried < queues.size(); tried++) {
      turn = (turn + 1) % queues.size();
      HeldQueue queue = queues.get(turn);
      PolledBatch batch = wanted.test(queue.lane()) ? queue.poll() : null;
      if (batch != null) {
        return batch;
      }
    }
    return null;
  }

  private boolean awaitNews(Duration maxWait) {
    try {
      return news.tryAcquire(maxWait.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void noteGroupChange() {
    groupHasChanged.set(true);
    news.release();
  }
}
