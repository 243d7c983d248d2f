package dev.weir.engine.worker;

import dev.weir.api.error.WeirException;
import dev.weir.engine.checkpoint.Stall;
import org.jspecify.annotations.Nullable;

/**
 * What a worker last published for the coordinator.
 *
 * @param hasOpenedReader whether it has opened a reader at least once
 * @param outage why it cannot read, or null
 * @param stall that of the lane which has been stalled the longest, or null
 * @param anyLaneCanAdvance whether it has a lane that is not stalled
 * @param oldestUncommittedNanos when its oldest uncommitted batch was polled, or {@code
 *     Long.MAX_VALUE}
 */
public record WorkerState(
    boolean hasOpenedReader,
    @Nullable WeirException outage,
    @Nullable Stall stall,
    boolean anyLaneCanAdvance,
    long oldestUncommittedNanos) {

  public static final WorkerState STARTING =
      new WorkerState(false, null, null, true, Long.MAX_VALUE);

  /** The state of two workers together. */
  public WorkerState and(WorkerState other) {
    return new WorkerState(
        hasOpenedReader && other.hasOpenedReader,
        outage != null ? outage : other.outage,
        Stall.older(stall, other.stall),
        anyLaneCanAdvance || other.anyLaneCanAdvance,
        Math.min(oldestUncommittedNanos, other.oldestUncommittedNanos));
  }

  /** True if the run's status may have to change. */
  boolean differsInHealth(WorkerState earlier) {
    return hasOpenedReader != earlier.hasOpenedReader
        || (outage == null) != (earlier.outage == null)
        || (stall == null) != (earlier.stall == null);
  }
}
