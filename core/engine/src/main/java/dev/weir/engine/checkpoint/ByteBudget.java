package dev.weir.engine.checkpoint;

/**
 * Counts the bytes that a worker holds for undelivered records. A charge always succeeds; the
 * worker stops reading while the budget is spent.
 */
public final class ByteBudget {
  private final long limitBytes;
  private long usedBytes;

  public ByteBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public void charge(long bytes) {
    usedBytes += bytes;
  }

  public void refund(long bytes) {
    usedBytes -= bytes;
  }

  /** True if the worker should start no further payload. */
  public boolean isSpent() {
    return usedBytes >= limitBytes;
  }

  /** True if the worker should wait even in the middle of a payload, as in a large fan-out. */
  public boolean isOverdrawn() {
    return usedBytes >= limitBytes + limitBytes / 4;
  }

  public long limitBytes() {
    return limitBytes;
  }

  public long usedBytes() {
    return usedBytes;
  }
}
