package dev.weir.engine.checkpoint;

import dev.weir.api.error.ErrorLimit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes the watches of one run. Each lane has two: the early one stops at the very payload that
 * passes the limit, and the final one also knows of the rows that sinks have rejected. Thread-safe.
 */
public final class LimitWatches {
  private final ErrorLimit limit;
  private final AtomicLong earlyErrors = new AtomicLong();
  private final AtomicLong finalErrors = new AtomicLong();

  public LimitWatches(ErrorLimit limit) {
    this.limit = limit;
  }

  LimitWatch newEarlyWatch() {
    return new LimitWatch(limit, earlyErrors);
  }

  LimitWatch newFinalWatch() {
    return new LimitWatch(limit, finalErrors);
  }
}
