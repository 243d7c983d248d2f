package dev.weir.file;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Carries a few items at a time from a reading thread to one worker, and after them its end or its
 * failure. The reading thread may block for as long as it likes; the worker never waits for it.
 */
final class HandOver<T> {
  private static final int CAPACITY = 4;
  private static final int CAPACITY_BYTES = 2 << 20;
  private static final Duration STOP_WAIT = Duration.ofSeconds(2);

  /** One without an item is the last. */
  private record Slot<T>(@Nullable T item, int bytes, @Nullable WeirException failure) {}

  private final Semaphore room = new Semaphore(CAPACITY_BYTES);
  private final BlockingQueue<Slot<T>> queue = new ArrayBlockingQueue<>(CAPACITY);
  private @Nullable Thread thread;
  private @Nullable Slot<T> head;

  void start(String threadName, Runnable reading) {
    thread = Thread.ofPlatform().name(threadName).daemon().start(() -> run(reading));
  }

  private void run(Runnable reading) {
    WeirException failure = null;
    try {
      reading.run();
    } catch (Throwable e) {
      failure = Errors.INTERNAL_FAILURE.wrap(e);
    }
    try {
      queue.put(new Slot<>(null, 0, failure));
    } catch (InterruptedException _) {
      // Nobody polls after a stop.
    }
  }

  /** Blocks while the worker is behind, so that nothing is read after a large item that waits. */
  void put(T item, long bytes) throws InterruptedIOException {
    int size = (int) Math.min(bytes, 2 * CAPACITY_BYTES);
    try {
      queue.put(new Slot<>(item, size, null));
      room.acquire(size);
    } catch (InterruptedException _) {
      throw stopped();
    }
  }

  /** Unwinds an interrupted thread through a framer, and keeps it from blocking on the way. */
  static InterruptedIOException stopped() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("the reading was stopped");
  }

  /** The next item, which stays in its place, or null if none came in time. */
  @Nullable T peek(Duration maxWait) {
    if (head == null) {
      try {
        head = queue.poll(maxWait.toNanos(), TimeUnit.NANOSECONDS);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
    if (head != null && head.failure() != null) {
      throw head.failure();
    }
    return head == null ? null : head.item();
  }

  /** Takes the next item if it is wanted. While it is not, those after it wait too. */
  @Nullable T poll(Predicate<T> wanted, Duration maxWait) {
    long deadlineNanos = System.nanoTime() + maxWait.toNanos();
    T item = peek(maxWait);
    if (item == null) {
      return null;
    }
    if (!wanted.test(item)) {
      LockSupport.parkNanos(deadlineNanos - System.nanoTime());
      return null;
    }
    room.release(requireNonNull(head).bytes());
    head = null;
    return item;
  }

  boolean hasEnded() {
    return head != null && head.item() == null && head.failure() == null;
  }

  void stop() {
    if (thread != null) {
      thread.interrupt();
      try {
        thread.join(STOP_WAIT.toMillis());
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
