package dev.weir.engine.worker;

import dev.weir.api.error.WeirException;
import dev.weir.engine.checkpoint.Stall;
import org.jspecify.annotations.Nullable;

/**
 * What a worker last said of itself.
 *
 * @param reading whether it has opened its reader, at least once
 * @param outage why it cannot read, if it cannot
 * @param stall that of the lane which has been stuck the longest
 * @param anyLaneCanMove whether it has a lane that is not stuck
 * @param oldestUncommittedNanos when its oldest uncommitted batch was polled, or {@code
 *     Long.MAX_VALUE}
 */
public record WorkerState(
    boolean reading,
    @Nullable WeirException outage,
    @Nullable Stall stall,
    boolean anyLaneCanMove,
    long oldestUncommittedNanos) {

  static final WorkerState STARTING = new WorkerState(false, null, null, true, Long.MAX_VALUE);

  boolean isNewsAfter(WorkerState earlier) {
    return reading != earlier.reading
        || (outage == null) != (earlier.outage == null)
        || (stall == null) != (earlier.stall == null);
  }
}
