package dev.weir.engine.checkpoint;

import dev.weir.api.error.WeirException;
import org.jspecify.annotations.Nullable;

/** Counts the errors of each payload of one ticket, and checks them against the error limit. */
public final class ErrorTally {
  // Without these bounds, a payload of a few megabytes could fill a disk with error records.
  private static final int MAX_ERRORS_OF_PAYLOAD = 100_000;
  private static final long MAX_ERROR_BYTES_OF_PAYLOAD = 1 << 30;

  private final Ticket ticket;
  private final LaneLedger lane;
  private final long firstOrdinal;

  /** By payload. It is allocated at the first error, since most batches have none. */
  private @Nullable PayloadErrors @Nullable [] errors;

  /** By payload, one more than the last stage that has dropped a record of it, or 0. */
  private int @Nullable [] droppedAt;

  /** The furthest stage that a payload reached in the tickets merged into this one, or -1. */
  private int lastStageOfMerged = -1;

  /** How many payloads have been all through the chain. */
  private int processed;

  private record PayloadErrors(long offset, int count, long bytes) {}

  ErrorTally(Ticket ticket, LaneLedger lane) {
    this.ticket = ticket;
    this.lane = lane;
    this.firstOrdinal = lane.payloadCount();
  }

  /** The stage at this position has filtered, skipped or failed a record of the payload. */
  public void noteDropped(int payload, int stage) {
    if (droppedAt == null) {
      droppedAt = new int[ticket.size()];
    }
    droppedAt[payload] = Math.max(droppedAt[payload], stage + 1);
  }

  /** Counts an error record whose current value takes about this many bytes. */
  public void countError(int payload, long bytes) {
    if (errors == null) {
      errors = new PayloadErrors[ticket.size()];
    }
    PayloadErrors before = errors[payload];
    errors[payload] =
        before == null
            ? new PayloadErrors(ticket.payload(payload).offset(), 1, bytes)
            : new PayloadErrors(before.offset, before.count + 1, before.bytes + bytes);
  }

  /** True if the payload has given as many error records as one payload may. */
  public boolean hasTooManyErrors(int payload) {
    PayloadErrors given = errorsOf(payload);
    return given != null
        && (given.count >= MAX_ERRORS_OF_PAYLOAD || given.bytes >= MAX_ERROR_BYTES_OF_PAYLOAD);
  }

  private @Nullable PayloadErrors errorsOf(int payload) {
    return errors == null ? null : errors[payload];
  }

  /** Checks a payload that has just left the chain. Returns a failure if it exceeds the limit. */
  public @Nullable WeirException checkPayload(int payload) {
    processed = payload + 1;
    return check(lane.chainTracker, payload);
  }

  /**
   * Checks the whole lane before the sinks have answered for all of it. Unanswered rows count as
   * good, so a limit that is exceeded now stays exceeded.
   */
  public @Nullable WeirException checkLaneSoFar() {
    return lane.checkErrorLimitSoFar();
  }

  /** Checks the batch's payloads in order, except one that is still in the chain. */
  @Nullable WeirException checkBatch(ErrorLimitTracker tracker) {
    int count = ticket.isReleased() ? ticket.end() : Math.min(ticket.end(), processed);
    tracker.succeeded(lastStageOfMerged);
    for (int i = 0; i < count && (errors != null || tracker.hasConsecutiveFailures()); i++) {
      WeirException exceeded = check(tracker, i);
      if (exceeded != null) {
        return exceeded;
      }
    }
    return null;
  }

  boolean isEmpty() {
    return errors == null;
  }

  /** Takes over what the error limit must know of the ticket before, which had no errors. */
  void mergeEarlier(ErrorTally earlier) {
    lastStageOfMerged = earlier.lastStageOfMerged;
    for (int i = 0;
        i < earlier.ticket.size() && lastStageOfMerged < ErrorLimitTracker.ALL_STAGES;
        i++) {
      lastStageOfMerged = Math.max(lastStageOfMerged, earlier.lastStageOf(i));
    }
  }

  private @Nullable WeirException check(ErrorLimitTracker tracker, int payload) {
    PayloadErrors given = errorsOf(payload);
    if (given == null) {
      if (tracker.hasConsecutiveFailures()) {
        tracker.succeeded(lastStageOf(payload));
      }
      return null;
    }
    WeirException exceeded =
        tracker.failed(firstOrdinal + payload, given.offset, given.count, lastStageOf(payload));
    if (exceeded != null) {
      // If the failed payloads were committed, each restart of the process would move on through
      // the source, and turn all of it into error records.
      lane.commitAtMost(tracker.firstFailedOffset());
    }
    return exceeded;
  }

  /** The furthest stage that a payload reached. If none dropped any of it, it passed them all. */
  private int lastStageOf(int payload) {
    return ticket.rowsOf(payload) > 0 || droppedAt == null || droppedAt[payload] == 0
        ? ErrorLimitTracker.ALL_STAGES
        : droppedAt[payload] - 1;
  }
}
