package dev.weir.benchmarks.changes;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Counts and times the rows that reach a contender's consumer. For one thread at a time. */
public final class Arrivals {
  /**
   * The prefix of the output line that has the row count, the checksum and the nanoseconds from
   * first row to last.
   */
  static final String RESULT = "result ";

  private final long expected;
  private final CountDownLatch complete = new CountDownLatch(1);
  private long count;
  private long checksum;
  private long firstNanos;
  private long lastNanos;

  public Arrivals(long expected) {
    this.expected = expected;
  }

  /** A delete has no quantity. */
  public void add(long id, long quantity) {
    if (count == 0) {
      firstNanos = System.nanoTime();
    }
    checksum += id + quantity;
    if (++count == expected) {
      lastNanos = System.nanoTime();
      complete.countDown();
    }
  }

  public void await() throws InterruptedException {
    if (!complete.await(10, TimeUnit.MINUTES)) {
      throw new IllegalStateException("Too few rows have come");
    }
  }

  /** Called once the contender has stopped. */
  public void print() {
    System.out.println(RESULT + count + " " + checksum + " " + (lastNanos - firstNanos));
  }
}
