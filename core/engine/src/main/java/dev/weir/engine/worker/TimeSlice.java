package dev.weir.engine.worker;

import dev.weir.engine.schedule.Scheduler;
import java.util.concurrent.TimeUnit;

/**
 * Bounds how long the chain runs at a time, so that slow stages cannot keep a worker from its
 * mailbox and its reader. While payloads are quick, it reads the clock only at every 32nd call.
 */
final class TimeSlice {
  private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final int MAX_STRIDE = 32;

  private final Scheduler scheduler;
  private final long endNanos;
  private long checkedAtNanos;
  private int stride = 1;
  private int untilCheck = 1;

  TimeSlice(Scheduler scheduler, long nowNanos, long lengthNanos) {
    this.scheduler = scheduler;
    this.checkedAtNanos = nowNanos;
    this.endNanos = nowNanos + lengthNanos;
  }

  /** Called after each payload, or after every few children of one. */
  boolean isOver() {
    if (--untilCheck > 0) {
      return false;
    }
    long nowNanos = scheduler.nanoTime();
    stride = nowNanos - checkedAtNanos < QUICK_NANOS ? Math.min(stride * 2, MAX_STRIDE) : 1;
    untilCheck = stride;
    checkedAtNanos = nowNanos;
    return nowNanos >= endNanos;
  }
}
