package dev.weir.engine.checkpoint;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Caller;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.engine.chain.Receipt;
import dev.weir.engine.errors.Replayed;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One polled batch, until it is acknowledged. Whatever has undelivered records of the batch holds
 * its ticket, and releases it only on delivery or after {@link #failAt}: a hold that is forgotten
 * blocks the commit, and so loses nothing.
 */
public final class Ticket {
  /** How far a payload got that has given a good row: past every stage. */
  static final int WRITTEN = Integer.MAX_VALUE;

  // Without these, a payload of a few megabytes could fill a disk with error records.
  private static final int MAX_ERRORS_OF_PAYLOAD = 100_000;
  private static final long MAX_ERROR_BYTES_OF_PAYLOAD = 1 << 30;

  private final LaneLedger lane;
  private final ByteBudget budget;
  private final long polledAtNanos;
  private final long firstOrdinal;
  private final boolean holdsRecords;
  private final @Nullable CommitGroup group;
  private final Receipt receipt = new Receipt();
  private long retainedBytes;
  private int size;
  private int[] goodRows;
  private @Nullable Caller caller;
  private @Nullable WeirException callerFailure;
  private final boolean isRequest;
  private int @Nullable [] errors;
  private long[] errorOffsets = {};
  private long[] errorBytes = {};

  /** For each payload, one more than the last stage that has dropped a record of it, or 0. */
  private int @Nullable [] droppedAt;

  /** The furthest that any payload got in the tickets that this one has replaced, or -1. */
  private int lastStageOfReplaced = -1;

  private List<? extends Payload> payloads;
  private Map<String, String> firstDecodingNotes = Map.of();
  private @Nullable NavigableMap<Integer, Map<String, String>> laterDecodingNotes;
  private int holds = 1;
  private int end;

  /** How many payloads have been all through the chain. */
  private int processed;

  private long nextOffset;

  Ticket(
      LaneLedger lane,
      PolledBatch batch,
      long firstOrdinal,
      boolean holdsRecords,
      @Nullable CommitGroup group,
      ByteBudget budget,
      long nowNanos) {
    this.lane = lane;
    this.budget = budget;
    this.polledAtNanos = nowNanos;
    this.firstOrdinal = firstOrdinal;
    this.holdsRecords = holdsRecords;
    this.group = group;
    this.caller = batch.caller();
    this.isRequest = caller != null;
    this.payloads = batch.payloads();
    this.size = payloads.size();
    this.end = size;
    this.nextOffset = batch.nextOffset();
    this.goodRows = new int[size];
    this.retainedBytes = batch.retainedBytes();
    budget.charge(retainedBytes);
    receipt.expect(holds);
    if (group != null) {
      group.expect(1);
    }
  }

  public Lane lane() {
    return lane.lane();
  }

  public int size() {
    return size;
  }

  public Payload payload(int index) {
    return payloads.get(index);
  }

  /** Who waits for the outcome, if the batch is a request that has had none yet. */
  public @Nullable Caller caller() {
    return caller;
  }

  public long polledAtNanos() {
    return polledAtNanos;
  }

  /** Whether a stage may have emitted one payload's records while a later one was in hand. */
  public boolean mixesPayloads() {
    return holdsRecords;
  }

  /** Notes how the payloads from this one on are decoded. */
  public void decodedWith(int payload, Map<String, String> notes) {
    if (payload == 0) {
      firstDecodingNotes = notes;
      return;
    }
    if (laterDecodingNotes == null) {
      laterDecodingNotes = new TreeMap<>();
    }
    laterDecodingNotes.put(payload, notes);
  }

  public Map<String, String> decodingNotes(int payload) {
    var later = laterDecodingNotes == null ? null : laterDecodingNotes.floorEntry(payload);
    return later == null ? firstDecodingNotes : later.getValue();
  }

  /** Counts rows of a payload that a sink has taken or, if negative, has rejected after all. */
  public void countRows(int payload, int rows) {
    goodRows[payload] += rows;
  }

  /** A stage has filtered, skipped or failed a record of this payload. */
  public void noteDropped(int payload, int stage) {
    if (droppedAt == null) {
      droppedAt = new int[size];
    }
    droppedAt[payload] = Math.max(droppedAt[payload], stage + 1);
  }

  /** How far a payload got. If no stage has dropped anything of it, it counts as written. */
  private int lastStageOf(int payload) {
    return goodRows[payload] > 0 || droppedAt == null || droppedAt[payload] == 0
        ? WRITTEN
        : droppedAt[payload] - 1;
  }

  /** Counts an error record, whose current value takes about this many bytes. */
  public void countError(int payload, long bytes) {
    if (errors == null) {
      errors = new int[size];
      errorOffsets = new long[size];
      errorBytes = new long[size];
    }
    errorOffsets[payload] = payloads.get(payload).offset();
    errors[payload]++;
    errorBytes[payload] += bytes;
  }

  public boolean hasTooManyErrors(int payload) {
    return errors != null
        && (errors[payload] >= MAX_ERRORS_OF_PAYLOAD
            || errorBytes[payload] >= MAX_ERROR_BYTES_OF_PAYLOAD);
  }

  /** The error limit's verdict on a payload that has just been through the chain. */
  public @Nullable WeirException checkErrorLimit(int payload) {
    processed = payload + 1;
    return check(lane.earlyWatch(), payload);
  }

  /**
   * The error limit's verdict on the lane while sinks are still at work. Rows that they have not
   * answered for count as good, so a limit that is passed now stays passed.
   */
  public @Nullable WeirException checkLaneSoFar() {
    return lane.checkSoFar();
  }

  public Receipt receipt() {
    return receipt;
  }

  /** Charges the budget, until the release, for the parents that fan-outs have noted. */
  public void chargeNotes() {
    long bytes = receipt.parentBytes();
    budget.charge(bytes);
    retainedBytes += bytes;
  }

  public void hold() {
    holdPostponed();
    receipt.expect(1);
  }

  public void release() {
    if (isWithdrawn()) {
      // Its rows may have been left out, so a dedupe must not drop another record for them.
      receipt.fault(0, size);
    }
    receipt.expect(-1);
    releasePostponed();
  }

  /** Holds it for a record that waits for a receipt, which may be this ticket's own. */
  public void holdPostponed() {
    holds++;
  }

  public void releasePostponed() {
    if (--holds == 0) {
      payloads = List.of();
      budget.refund(retainedBytes);
      receipt.forgetParents();
      if (group != null) {
        group.expect(-1);
      }
      if (caller != null) {
        answer(caller);
        caller = null;
      }
    }
  }

  private void answer(Caller waiting) {
    if (callerFailure != null && failsRequestAlone(callerFailure)) {
      waiting.abandoned(callerFailure);
    } else if (callerFailure != null || end < size) {
      // A sink's refused password or missing table must not look like the caller's.
      waiting.abandoned(
          Errors.CONNECTION_FAILED.because("not all records could be delivered; some may be"));
    } else {
      long rows = 0;
      for (int ofPayload : goodRows) {
        rows += ofPayload;
      }
      waiting.delivered(rows);
    }
  }

  /**
   * Leaves the payloads from this one on for the next reader. Nothing later in the lane is
   * committed.
   */
  public void endAt(int payload) {
    if (payload < end) {
      end = payload;
      Payload first = payloads.get(payload);
      nextOffset = first instanceof Replayed replayed ? replayed.place() : first.offset();
    }
  }

  /** Whether this payload is left for the next reader. */
  public boolean hasEndedAt(int payload) {
    return end <= payload;
  }

  /** Gives up the payloads from this one on, which no stage has seen, as a batch of their own. */
  public PolledBatch cutAt(int payload) {
    long restBytes = retainedBytes * (size - payload) / size;
    PolledBatch rest =
        new PolledBatch(lane(), payloads.subList(payload, size), nextOffset, restBytes);
    endAt(payload);
    lane.takeBack(size - payload);
    budget.refund(restBytes);
    retainedBytes -= restBytes;
    size = payload;
    goodRows = Arrays.copyOf(goodRows, payload);
    return rest;
  }

  /** A record of this payload will not be delivered, so the lane stalls before it. */
  public void failAt(int payload, WeirException cause, long nowNanos) {
    endAt(holdsRecords ? 0 : payload);
    receipt.fault(end, size);
    if (isRequest && callerFailure == null) {
      callerFailure = cause;
    }
    if (!isRequest || !failsRequestAlone(cause)) {
      lane.stall(cause, nowNanos);
    }
    if (group != null) {
      group.fail(new Stall(cause, nowNanos));
    }
  }

  /**
   * Whether what a caller sent may have caused a failure that would stop any other pipeline: the
   * policy {@code fail}, a bug that a payload has met, or a fan-out that has no end. Only that
   * request then fails.
   */
  public static boolean failsRequestAlone(WeirException failure) {
    return failure.field(ErrorField.OFFSET) != null
        && (failure.failureClass() == FailureClass.RECORD
            || failure.descriptor().equals(Errors.SCHEMA_MISMATCH)
            || failure.descriptor().equals(Errors.REQUEST_TOO_LARGE)
            || failure.descriptor().equals(Errors.INTERNAL_FAILURE));
  }

  boolean isReleased() {
    return holds == 0;
  }

  /** True if a later ticket's offset covers this one, so that it can be dropped. */
  boolean isSpent() {
    return isReleased()
        && errors == null
        && !isCutShort()
        && (group == null || group.isDelivered());
  }

  /** Takes over what the error limit must know of the spent ticket before it. */
  void replace(Ticket spent) {
    lastStageOfReplaced = spent.lastStageOfReplaced;
    for (int i = 0; i < spent.size && lastStageOfReplaced < WRITTEN; i++) {
      lastStageOfReplaced = Math.max(lastStageOfReplaced, spent.lastStageOf(i));
    }
  }

  @Nullable CommitGroup group() {
    return group;
  }

  /**
   * Whether its rows should no longer be sent: another reader has the lane, and a late write could
   * replace a newer one. Rows that stages have held back may be of other lanes, so they always go,
   * as do those of a request, which no reader reads again. Any thread may ask.
   */
  public boolean isWithdrawn() {
    return !holdsRecords && !isRequest && hasLostLane();
  }

  /** Whether its lane has moved away, or its reader is closed. */
  public boolean hasLostLane() {
    return lane.isWithdrawn();
  }

  /** Whether its lane must not move past it. A request's failure is its caller's to make good. */
  boolean isCutShort() {
    return end < size && !isRequest;
  }

  long nextOffset() {
    return nextOffset;
  }

  /** The error limit's verdict on the batch, except a payload that may still give a good row. */
  @Nullable WeirException checkErrorLimit(LimitWatch watch) {
    WeirException exceeded = null;
    int judged = isReleased() ? end : Math.min(end, processed);
    watch.passed(lastStageOfReplaced);
    for (int i = 0; (errors != null || watch.hasStreak()) && exceeded == null && i < judged; i++) {
      exceeded = check(watch, i);
    }
    return exceeded;
  }

  private @Nullable WeirException check(LimitWatch watch, int payload) {
    if (errors == null || errors[payload] == 0) {
      if (watch.hasStreak()) {
        watch.passed(lastStageOf(payload));
      }
      return null;
    }
    WeirException exceeded =
        watch.failed(
            firstOrdinal + payload, errorOffsets[payload], errors[payload], lastStageOf(payload));
    if (exceeded != null) {
      // Otherwise a supervisor that restarts the process would drain the source, a run at a time.
      lane.commitAtMost(watch.streakOffset());
    }
    return exceeded;
  }
}
