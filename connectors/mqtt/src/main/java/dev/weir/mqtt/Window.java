package dev.weir.mqtt;

import java.util.concurrent.TimeUnit;

/**
 * Guesses when the broker is waiting for acknowledgements, which no broker says. Sending off every
 * message at once would be as fast, but would turn a steady trickle into an insert for each.
 *
 * <p>The window is at least as wide as the most messages that were ever outstanding, and counts as
 * tight from half of that. Now and then it is left to fill, to learn whether it is wider.
 */
final class Window {
  static final long SILENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(5);

  private long widest;
  private long learntAtNanos;
  private long arrivedAtNanos;

  Window(long nowNanos) {
    learntAtNanos = nowNanos;
    arrivedAtNanos = nowNanos;
  }

  void arrived(long outstanding, long nowNanos) {
    widest = Math.max(widest, outstanding);
    arrivedAtNanos = nowNanos;
  }

  boolean isTight(long outstanding, long nowNanos) {
    if (outstanding == 0) {
      return false;
    }
    boolean isNarrow = outstanding * 2 >= widest;
    boolean isSilent = nowNanos - arrivedAtNanos >= SILENCE_NANOS;
    if (isNarrow && isSilent) {
      learntAtNanos = nowNanos;
    }
    return isSilent || (isNarrow && nowNanos - learntAtNanos < TRUST_NANOS);
  }
}
