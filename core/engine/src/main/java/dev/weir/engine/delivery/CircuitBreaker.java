package dev.weir.engine.delivery;

import dev.weir.api.Metrics;
import java.util.concurrent.TimeUnit;

/**
 * The circuit breaker of one replica. It opens after failures in a row, and then lets one trial
 * through after each cool-down, which doubles while the trials fail.
 */
final class CircuitBreaker {
  private static final int FAILURES_TO_OPEN = 2;
  private static final long FIRST_COOL_DOWN_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int MAX_DOUBLINGS = 5;

  private final Metrics.Gauge healthy;
  private long failuresInARow;
  private long nextTrialNanos;

  CircuitBreaker(Metrics.Gauge healthy) {
    this.healthy = healthy;
    healthy.set(1);
  }

  /** True if a write may go now. If the breaker is open, that write is the trial. */
  boolean admit(long nowNanos) {
    if (!isOpen()) {
      return true;
    }
    boolean due = nowNanos >= nextTrialNanos;
    if (due) {
      coolDown(nowNanos);
    }
    return due;
  }

  void succeeded() {
    failuresInARow = 0;
    healthy.set(1);
  }

  void failed(long nowNanos) {
    failuresInARow++;
    if (isOpen()) {
      coolDown(nowNanos);
      healthy.set(0);
    }
  }

  boolean isOpen() {
    return failuresInARow >= FAILURES_TO_OPEN;
  }

  private void coolDown(long nowNanos) {
    long doublings = Math.min(failuresInARow - FAILURES_TO_OPEN, MAX_DOUBLINGS);
    nextTrialNanos = nowNanos + (FIRST_COOL_DOWN_NANOS << doublings);
  }
}
