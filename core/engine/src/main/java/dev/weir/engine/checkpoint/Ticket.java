package dev.weir.engine.checkpoint;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.engine.chain.DeliveryState;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A ticket is the reference count of one polled batch. Whatever has undelivered records of the
 * batch holds the ticket: the worker while it processes the batch, and each sink batch that has a
 * row of it. A holder releases it only on delivery, or after {@link #failAt}. The batch's offset
 * can be committed once no hold is left, so a forgotten hold blocks the commit and loses nothing.
 *
 * <p>A payload is given by its index in the batch.
 */
public final class Ticket {
  public final long polledAtNanos;
  public final BatchObserver observer;
  public final ErrorTally errors;
  public final DeliveryState delivery = new DeliveryState();

  /** True if a stage holds records back, so that a row may stem from an earlier payload. */
  public final boolean mixesPayloads;

  final @Nullable CommitGroup group;

  private final LaneLedger lane;
  private final ByteBudget budget;
  private final NavigableMap<Integer, Map<String, String>> decodingNotes = new TreeMap<>();
  private List<? extends Payload> payloads;
  private int size;
  private long retainedBytes;
  private int holds;
  private @Nullable WeirException failure;

  /** By payload, how many rows the sinks have taken. */
  private int[] rows;

  private int end;

  /** The offset to commit once the payloads before {@link #end} are delivered. */
  private long nextOffset;

  Ticket(
      LaneLedger lane,
      PolledBatch batch,
      BatchObserver observer,
      boolean mixesPayloads,
      @Nullable CommitGroup group,
      ByteBudget budget,
      long nowNanos) {
    this.lane = lane;
    this.observer = observer;
    this.mixesPayloads = mixesPayloads;
    this.group = group;
    this.budget = budget;
    this.polledAtNanos = nowNanos;
    this.errors = new ErrorTally(this, lane);
    this.payloads = batch.payloads();
    this.size = payloads.size();
    this.end = size;
    this.nextOffset = batch.nextOffset();
    this.rows = new int[size];
    this.retainedBytes = batch.retainedBytes();
    budget.charge(retainedBytes);
    hold();
    if (group != null) {
      group.ticketOpened();
    }
  }

  public Lane lane() {
    return lane.lane;
  }

  public int size() {
    return size;
  }

  /** Available until the last hold is released. */
  public Payload payload(int index) {
    return payloads.get(index);
  }

  /** Notes what it takes to decode the payloads from this one on again, such as a CSV header. */
  public void setDecodingNotes(int firstPayload, Map<String, String> notes) {
    decodingNotes.put(firstPayload, notes);
  }

  public Map<String, String> decodingNotes(int payload) {
    var entry = decodingNotes.floorEntry(payload);
    return entry == null ? Map.of() : entry.getValue();
  }

  /** Counts rows of a payload that a sink has taken or, if negative, has later rejected. */
  public void countRows(int payload, int count) {
    rows[payload] += count;
  }

  public int rowsOf(int payload) {
    return rows[payload];
  }

  // Holds

  public void hold() {
    holds++;
    delivery.addPending(1);
  }

  public void release() {
    if (isWithdrawn()) {
      // Its rows may not have been sent, so a dedupe must not drop another record in their favour.
      delivery.markUndelivered(0, size);
    }
    delivery.addPending(-1);
    dropHold();
  }

  /**
   * Holds the ticket for a deferred record. This hold does not count as pending in {@link
   * #delivery}, since that may be the very state for which the record waits.
   */
  public void holdDeferred(int stageIndex) {
    holds++;
    delivery.addDeferred(stageIndex, 1);
  }

  public void releaseDeferred(int stageIndex) {
    delivery.addDeferred(stageIndex, -1);
    dropHold();
  }

  private void dropHold() {
    if (--holds == 0) {
      payloads = List.of();
      budget.refund(retainedBytes);
      delivery.forgetPaths();
      if (group != null) {
        group.ticketReleased();
      }
      observer.released(this);
    }
  }

  /** Charges the budget, until the last release, for the paths that fan-outs have recorded. */
  public void chargeForPaths() {
    long bytes = delivery.pathBytes();
    budget.charge(bytes);
    retainedBytes += bytes;
  }

  // Ending early

  /** Leaves the payloads from this one on undelivered. The lane is committed only up to them. */
  public void endAt(int payload) {
    if (payload < end) {
      end = payload;
      nextOffset = observer.resumeOffset(payloads.get(payload));
    }
  }

  /** The first payload that will not be delivered, or {@link #size()}. */
  public int end() {
    return end;
  }

  /** A record of this payload will not be delivered, so the lane stalls before the payload. */
  public void failAt(int payload, WeirException cause, long nowNanos) {
    endAt(mixesPayloads ? 0 : payload);
    delivery.markUndelivered(end, size);
    if (failure == null) {
      failure = cause;
    }
    if (!observer.absorbs(cause)) {
      lane.stall(cause, nowNanos);
    }
    if (group != null) {
      group.fail(new Stall(cause, nowNanos));
    }
  }

  /** The first cause that {@link #failAt} was given. */
  public @Nullable WeirException failure() {
    return failure;
  }

  /** Removes the unprocessed payloads, from this one on, and returns them for a new ticket. */
  public PolledBatch splitAt(int payload) {
    long restBytes = retainedBytes * (size - payload) / size;
    PolledBatch rest =
        new PolledBatch(lane(), payloads.subList(payload, size), nextOffset, restBytes);
    endAt(payload);
    lane.takeBack(size - payload);
    budget.refund(restBytes);
    retainedBytes -= restBytes;
    size = payload;
    rows = Arrays.copyOf(rows, payload);
    return rest;
  }

  /** True if the lane has moved to another reader, or its reader is closed. */
  public boolean isLaneRevoked() {
    return lane.isRevoked();
  }

  /**
   * True if the batch's rows should no longer be sent: another reader will read them again, and a
   * late write could replace a newer one. Rows that a stage held back may be of other lanes, so
   * they are always sent. Any thread may ask.
   */
  public boolean isWithdrawn() {
    return isLaneRevoked() && !mixesPayloads && !observer.senderRetries();
  }

  // For the ledger

  boolean isReleased() {
    return holds == 0;
  }

  /** True if some payloads must be read again, so that no later offset may be committed. */
  boolean leavesGap() {
    return end < size && !observer.senderRetries();
  }

  /** True if a later ticket's offset covers this one, so that it can be dropped. */
  boolean isMergeable() {
    return isReleased()
        && errors.isEmpty()
        && !leavesGap()
        && (group == null || group.isDelivered());
  }

  long nextOffset() {
    return nextOffset;
  }
}
