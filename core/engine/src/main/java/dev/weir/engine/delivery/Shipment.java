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
 * A sealed batch in a shard's queue: the parts that are left of it, and the rejected rows that its
 * worker has not yet been told of.
 */
final class Shipment {
  private static final int MAX_UNTOLD_REJECTIONS = 256;

  private final SealedBatch batch;
  private final Deque<Part> parts = new ArrayDeque<>();
  private final List<Settlement.Rejection> rejections = new ArrayList<>();
  private final Backoff backoff;
  private @Nullable String token;
  private Replicas.@Nullable Member failedAt;
  private @Nullable WeirException calledOff;
  private long failures;
  private int written;
  private int told;
  private boolean underWay;
  private boolean doubting;

  Shipment(SealedBatch batch, Backoff backoff) {
    this.batch = batch;
    this.backoff = backoff;
    parts.add(Part.of(batch));
  }

  /** The part to send. The parts of a batch go one at a time, in order. */
  Part part() {
    return parts.getFirst();
  }

  /**
   * Leaves withdrawn rows out of the next part. One that may already be stored keeps its bytes and
   * its token, unless nothing is left of it.
   */
  void dropWithdrawn() {
    BitSet withdrawn = batch.withdrawnRows().get();
    while (!withdrawn.isEmpty() && !isComplete()) {
      int[] kept = part().rowsOtherThan(withdrawn);
      if (kept.length > 0 && (failures > 0 || kept.length == part().block().rowCount())) {
        return;
      }
      giveWay(kept.length == 0 ? List.of() : List.of(part().slice(kept)));
    }
  }

  /** The part's token: a new one for its first attempt, and the same one after that. */
  String token(Supplier<String> tokens) {
    if (token == null) {
      token = tokens.get();
    }
    return token;
  }

  boolean isReady(long nowNanos) {
    return !underWay && backoff.isDue(nowNanos) && !batch.isHeldUp().getAsBoolean();
  }

  boolean isUnderWay() {
    return underWay;
  }

  Replicas.@Nullable Member failedAt() {
    return failedAt;
  }

  Backoff backoff() {
    return backoff;
  }

  void sent() {
    underWay = true;
  }

  /** Returns how many attempts at this part have failed. */
  long failed(Replicas.Member member) {
    underWay = false;
    failedAt = member;
    return ++failures;
  }

  /**
   * Whether to send the part again, although the server has asked for a split. An attempt that
   * failed may have stored it, and parts would get new tokens; but if the server refuses it through
   * all the quick retries, it has surely refused that attempt too.
   */
  boolean doubtsSplit(long nowNanos) {
    if (failures == 0) {
      return false;
    }
    if (!doubting) {
      doubting = true;
      backoff.reset();
    }
    underWay = false;
    return backoff.schedule(nowNanos);
  }

  void written(List<Settlement.Rejection> rejected) {
    written += part().block().rowCount() - rejected.size();
    rejections.addAll(rejected);
    giveWay(List.of());
    tellProgress();
  }

  /** The sink has refused the current part. Others take its place, unless that is called off. */
  void replace(List<Part> replacements) {
    replacements.forEach(part -> rejections.addAll(part.leftOut()));
    giveWay(replacements);
    calledOff = batch.calledOff().get();
    tellProgress();
  }

  private void giveWay(List<Part> replacements) {
    Block finished = parts.removeFirst().block();
    // A write that failed may have left a library still reading the block.
    if (failures == 0) {
      finished.release();
    }
    replacements.reversed().forEach(parts::addFirst);
    underWay = false;
    doubting = false;
    token = null;
    failedAt = null;
    failures = 0;
    backoff.reset();
  }

  boolean isComplete() {
    return parts.isEmpty() || calledOff != null;
  }

  /**
   * Tells the worker of rejections, ever less often, so that a policy or the error limit can stop a
   * search that would take two writes for each row of a batch.
   */
  private void tellProgress() {
    if (!isComplete() && rejections.size() >= Math.clamp(told, 1, MAX_UNTOLD_REJECTIONS)) {
      batch.onSettled().accept(new Settlement.Searching(takeRejections()));
    }
  }

  void settleAsDelivered() {
    BitSet left = new BitSet();
    parts.forEach(part -> part.rowsOfBatch().forEach(left::set));
    batch
        .onSettled()
        .accept(
            calledOff == null
                ? new Settlement.Delivered(written, takeRejections())
                : new Settlement.CalledOff(written, takeRejections(), left, calledOff));
  }

  void settleAsAbandoned(WeirException cause) {
    batch.onSettled().accept(new Settlement.Abandoned(cause));
  }

  private List<Settlement.Rejection> takeRejections() {
    rejections.sort(Comparator.comparingInt(Settlement.Rejection::row));
    List<Settlement.Rejection> taken = List.copyOf(rejections);
    told += taken.size();
    rejections.clear();
    return taken;
  }
}
