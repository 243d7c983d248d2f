package dev.weir.engine.checkpoint;

import dev.weir.api.tuning.ErrorLimit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The run's error limit and error counts, which the two trackers of each lane share. Thread-safe.
 *
 * <p>The chain tracker sees each payload as it leaves the chain, so it stops the run at the very
 * payload that exceeds the limit. The delivery tracker sees each batch once the sinks have
 * answered, so it also counts the rows that they have rejected.
 */
public record RunErrorCounts(ErrorLimit limit, AtomicLong chainErrors, AtomicLong deliveryErrors) {
  public RunErrorCounts(ErrorLimit limit) {
    this(limit, new AtomicLong(), new AtomicLong());
  }
}
