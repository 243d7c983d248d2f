package dev.weir.toolkit.source;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.framing.LineFraming;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A thread that reads ahead of a worker, and the bounded queue between them. The reading thread may
 * block for any length of time without holding up the worker.
 */
public final class ReadAhead<T> {
  /** The reading thread waits while the queue holds more than this. */
  public static final int CAPACITY_BYTES = 2 << 20;

  private static final long MAX_BATCH_BYTES = 256 << 10;
  private static final int PAYLOAD_OVERHEAD_BYTES = 144;
  private static final long COPIES_OF_LARGE_PAYLOAD = 4;
  private static final Duration STOP_WAIT = Duration.ofSeconds(2);

  private record Entry<T>(T item, long bytes) {}

  private final Queue<Entry<T>> queue = new ArrayDeque<>();
  private long queuedBytes;
  private boolean hasThreadEnded;
  private volatile boolean isStopped;
  private @Nullable WeirException failure;
  private @Nullable Thread thread;

  /** The size that a polled batch should have, for a worker with this budget. */
  public static long batchBytes(long workerBudgetBytes) {
    return Math.clamp(workerBudgetBytes / 16, 1, MAX_BATCH_BYTES);
  }

  /**
   * The memory to count for a payload of this length. A large payload counts with the copies that
   * decoding and encoding make of it, so that few are in flight at once.
   */
  public static long retainedBytes(int length) {
    return (length > LineFraming.USUAL_LIMIT ? COPIES_OF_LARGE_PAYLOAD : 1) * length
        + PAYLOAD_OVERHEAD_BYTES;
  }

  /** Starts the thread. If {@code reading} throws, the worker gets that after the queued items. */
  public void start(String threadName, Runnable reading) {
    thread = Thread.ofPlatform().name(threadName).daemon().start(() -> run(reading));
  }

  private void run(Runnable reading) {
    WeirException thrown = null;
    try {
      reading.run();
    } catch (Throwable e) {
      thrown = Errors.INTERNAL_FAILURE.wrap(e);
    }
    synchronized (this) {
      failure = thrown;
      hasThreadEnded = true;
      notifyAll();
    }
  }

  /** Called by the reading thread. Adds the item, and then blocks while the queue is full. */
  public synchronized void put(T item, long bytes) throws InterruptedIOException {
    if (isStopped) {
      throw stopped();
    }
    queue.add(new Entry<>(item, bytes));
    queuedBytes += bytes;
    notifyAll();
    try {
      while (queuedBytes > CAPACITY_BYTES) {
        wait();
      }
    } catch (InterruptedException _) {
      throw stopped();
    }
  }

  /** Ends an interrupted reading thread. It stays interrupted, so that it cannot block again. */
  public static InterruptedIOException stopped() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("the reading was stopped");
  }

  /** Returns the next item without removing it, or null if none came in time. */
  synchronized @Nullable T peek(Duration maxWait) {
    long deadlineNanos = System.nanoTime() + maxWait.toNanos();
    try {
      while (queue.isEmpty() && !hasThreadEnded && deadlineNanos - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    if (queue.isEmpty() && failure != null) {
      throw failure;
    }
    return queue.isEmpty() ? null : queue.element().item();
  }

  /** Removes and returns the next item. Returns null if none came in time, or it is not wanted. */
  public @Nullable T poll(Predicate<T> wanted, Duration maxWait) {
    T next = peek(maxWait);
    if (next != null && !wanted.test(next)) {
      LockSupport.parkNanos(maxWait.toNanos());
      return null;
    }
    if (next != null) {
      synchronized (this) {
        queuedBytes -= queue.remove().bytes();
        notifyAll();
      }
    }
    return next;
  }

  /** Whether the reading thread has returned normally, and all its items have been taken. */
  public synchronized boolean hasEnded() {
    return hasThreadEnded && failure == null && queue.isEmpty();
  }

  /** Whether the reading thread has thrown, and all its items have been taken. */
  synchronized boolean hasFailed() {
    return failure != null && queue.isEmpty();
  }

  /** True once {@link #stop()} is called, even if the reading code has swallowed the interrupt. */
  boolean isStopped() {
    return isStopped;
  }

  /** Interrupts the reading thread, and waits briefly for it to end. */
  public void stop() {
    isStopped = true;
    if (thread != null) {
      thread.interrupt();
      try {
        thread.join(STOP_WAIT);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
