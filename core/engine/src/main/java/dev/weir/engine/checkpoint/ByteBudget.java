package dev.weir.engine.checkpoint;

/** The bytes that a worker holds for records that are not yet delivered. */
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

  public boolean isSpent() {
    return usedBytes >= limitBytes;
  }

  /** Past this, even a payload that is half done must wait. An ordinary one never gets so far. */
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
