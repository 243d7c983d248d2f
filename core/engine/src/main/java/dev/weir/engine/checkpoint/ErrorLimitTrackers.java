package dev.weir.engine.checkpoint;

import dev.weir.api.error.ErrorLimit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes the two trackers of each lane, and holds the run's error counts. Thread-safe.
 *
 * <p>The chain tracker sees each payload as it leaves the chain, so it stops the run at the very
 * payload that exceeds the limit. The delivery tracker sees each batch once the sinks have
 * answered, so it also counts the rows that they have rejected.
 */
public final class ErrorLimitTrackers {
  private final ErrorLimit limit;
  private final AtomicLong chainErrors = new AtomicLong();
  private final AtomicLong deliveryErrors = new AtomicLong();

  public ErrorLimitTrackers(ErrorLimit limit) {
    this.limit = limit;
  }

  ErrorLimitTracker newChainTracker() {
    return new ErrorLimitTracker(limit, chainErrors);
  }

  ErrorLimitTracker newDeliveryTracker() {
    return new ErrorLimitTracker(limit, deliveryErrors);
  }
}
