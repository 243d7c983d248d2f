package dev.weir.engine.delivery;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.engine.retry.Backoff;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sealed batch in a shard's queue. It is written in one part at first. If the sink rejects a row
 * without naming it, the part is split until the row is found. The parts go one at a time, in
 * order.
 */
final class QueuedBatch {
  private static final int MAX_UNREPORTED_REJECTIONS = 256;

  private final SealedBatch.Sender sender;
  private final Deque<BatchPart> parts = new ArrayDeque<>();
  private final List<BatchOutcome.Rejection> unreported = new ArrayList<>();
  final Backoff backoff;
  private @Nullable WeirException cancellation;
  private int written;
  private int reported;

  // The attempts at the current part.
  private @Nullable String token;
  private ReplicaSet.@Nullable Member lastFailedReplica;
  private long failures;
  private boolean isWriting;
  private boolean isDelayingSplit;

  QueuedBatch(SealedBatch batch, Backoff backoff) {
    this.sender = batch.sender();
    this.backoff = backoff;
    parts.add(BatchPart.of(batch));
  }

  BatchPart currentPart() {
    return parts.getFirst();
  }

  /**
   * Leaves withdrawn rows out of the current part. After a failed attempt the sink may have stored
   * the part, so it then keeps its bytes and its token, unless all of its rows are withdrawn.
   */
  void dropWithdrawn() {
    BitSet withdrawn = sender.withdrawnRows();
    while (!withdrawn.isEmpty() && !isComplete()) {
      BatchPart part = currentPart();
      int[] kept = part.rowsOtherThan(withdrawn);
      if (kept.length > 0 && (failures > 0 || kept.length == part.block().rowCount())) {
        return;
      }
      replaceCurrentPart(kept.length == 0 ? List.of() : List.of(part.slice(kept)));
    }
  }

  boolean isReady(long nowNanos) {
    return !isWriting && backoff.isDue(nowNanos) && !sender.isOverloaded();
  }

  /**
   * Begins an attempt, and returns its token, by which a sink can recognise a repeated write. Every
   * attempt at one part has the same token.
   */
  String beginWrite(Supplier<String> tokens) {
    isWriting = true;
    if (token == null) {
      token = tokens.get();
    }
    return token;
  }

  boolean isWriting() {
    return isWriting;
  }

  ReplicaSet.@Nullable Member lastFailedReplica() {
    return lastFailedReplica;
  }

  /** Returns how many attempts at this part have failed. */
  long failed(ReplicaSet.Member replica) {
    isWriting = false;
    lastFailedReplica = replica;
    return ++failures;
  }

  /**
   * Returns true if the part should be sent again whole, although the server has asked for a split.
   * An earlier attempt that failed may have stored the part, and smaller parts would get new
   * tokens, which would duplicate its rows. If the server asks for the split through all the quick
   * retries, it has surely refused that attempt too.
   */
  boolean delaySplit(long nowNanos) {
    if (failures == 0) {
      return false;
    }
    if (!isDelayingSplit) {
      isDelayingSplit = true;
      backoff.reset();
    }
    isWriting = false;
    return backoff.schedule(nowNanos);
  }

  /** The sink has written the current part, except for these rows. */
  void written(List<BatchOutcome.Rejection> rejected) {
    written += currentPart().block().rowCount() - rejected.size();
    unreported.addAll(rejected);
    replaceCurrentPart(List.of());
    reportProgress();
  }

  /** The sink has refused the current part. These take its place, unless the sender cancels. */
  void refused(List<BatchPart> replacements) {
    replacements.forEach(part -> unreported.addAll(part.leftOut()));
    replaceCurrentPart(replacements);
    cancellation = sender.cancellation();
    reportProgress();
  }

  private void replaceCurrentPart(List<BatchPart> replacements) {
    Block finished = parts.removeFirst().block();
    // After a failed write, a client library may still be reading the block.
    if (failures == 0) {
      finished.release();
    }
    replacements.reversed().forEach(parts::addFirst);
    isWriting = false;
    isDelayingSplit = false;
    token = null;
    lastFailedReplica = null;
    failures = 0;
    backoff.reset();
  }

  boolean isComplete() {
    return parts.isEmpty() || cancellation != null;
  }

  /**
   * Reports rejections to the worker during the search, at growing intervals. The error policy or
   * the error limit can then stop a search that would take two writes for each row of the batch.
   */
  private void reportProgress() {
    if (!isComplete() && unreported.size() >= Math.clamp(reported, 1, MAX_UNREPORTED_REJECTIONS)) {
      sender.acknowledge(new BatchOutcome.Partial(takeUnreported()));
    }
  }

  /** Sends the final outcome of a batch that {@link #isComplete}. */
  void acknowledge() {
    if (cancellation == null) {
      sender.acknowledge(new BatchOutcome.Delivered(written, takeUnreported()));
      return;
    }
    BitSet unwritten = new BitSet();
    parts.forEach(part -> part.rowsOfBatch().forEach(unwritten::set));
    sender.acknowledge(
        new BatchOutcome.Cancelled(written, takeUnreported(), unwritten, cancellation));
  }

  void abandon(WeirException cause) {
    sender.acknowledge(new BatchOutcome.Abandoned(cause));
  }

  private List<BatchOutcome.Rejection> takeUnreported() {
    unreported.sort(Comparator.comparingInt(BatchOutcome.Rejection::row));
    List<BatchOutcome.Rejection> taken = List.copyOf(unreported);
    reported += taken.size();
    unreported.clear();
    return taken;
  }
}
