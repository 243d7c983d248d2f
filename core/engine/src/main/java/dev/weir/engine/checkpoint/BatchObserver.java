package dev.weir.engine.checkpoint;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Payload;
import org.jspecify.annotations.Nullable;

/**
 * Follows one polled batch to its outcome, for someone outside the engine who waits for it. The
 * defaults describe an ordinary batch: nobody waits, and after a failure the source gives it again.
 * The batch's worker calls these methods, and none may block.
 */
public interface BatchObserver {
  BatchObserver NONE = new BatchObserver() {};

  /**
   * A record of the batch has gone to error handling.
   *
   * @return true if the observer keeps the error record, so that the error destination gets none
   */
  default boolean recordFailed(RecordRef record, WeirException cause, ErrorRecord error) {
    return false;
  }

  /** A sink has rejected a row of the batch that was sent to it. */
  default void rowRejected(RecordRef record, String sink) {}

  /** The last hold on the batch's ticket is released, so its outcome is final. Called once. */
  default void released(Ticket ticket) {}

  /** Why nobody waits for the outcome any longer, or null. A long fan-out stops for that reason. */
  default @Nullable WeirException cancellation() {
    return null;
  }

  /** True if this failure ends only the batch: its lane does not stall, and the run goes on. */
  default boolean absorbs(WeirException failure) {
    return false;
  }

  /**
   * True if the batch's sender has to retry it after a failure, because no reader will read it
   * again. The answer never changes, and any thread may ask.
   */
  default boolean senderRetries() {
    return false;
  }

  /** The offset to commit if this payload is the first of the batch that is not delivered. */
  default long resumeOffset(Payload payload) {
    return payload.offset();
  }
}
