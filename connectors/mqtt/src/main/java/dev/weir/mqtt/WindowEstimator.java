package dev.weir.mqtt;

import java.util.concurrent.TimeUnit;

/**
 * Estimates whether the broker has stopped sending until it gets acknowledgements, which no broker
 * reports. The engine then writes its batches without lingering. Never lingering would be as fast,
 * but would turn a slow stream into one insert for each message.
 *
 * <p>The broker's window is at least the most messages that were ever outstanding, and counts as
 * used up from half of that. The estimate expires after a while, so that the window can fill again
 * and show whether it is wider.
 */
final class WindowEstimator {
  static final long SILENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  static final long ESTIMATE_LIFETIME_NANOS = TimeUnit.SECONDS.toNanos(5);

  private long maxOutstanding;
  private long estimatedAtNanos;
  private long lastArrivalNanos;

  WindowEstimator(long nowNanos) {
    estimatedAtNanos = nowNanos;
    lastArrivalNanos = nowNanos;
  }

  void recordArrival(long outstanding, long nowNanos) {
    maxOutstanding = Math.max(maxOutstanding, outstanding);
    lastArrivalNanos = nowNanos;
  }

  boolean isBrokerWaiting(long outstanding, long nowNanos) {
    if (outstanding == 0) {
      return false;
    }
    boolean isHalfUsed = outstanding * 2 >= maxOutstanding;
    boolean isSilent = nowNanos - lastArrivalNanos >= SILENCE_NANOS;
    if (isHalfUsed && isSilent) {
      estimatedAtNanos = nowNanos;
    }
    return isSilent || (isHalfUsed && nowNanos - estimatedAtNanos < ESTIMATE_LIFETIME_NANOS);
  }
}
