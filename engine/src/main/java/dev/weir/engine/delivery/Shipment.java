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
 * A sealed batch in a shard's queue: the parts that are left of it, and the rows rejected so far.
 */
final class Shipment {
  private final SealedBatch batch;
  private final Deque<Part> parts = new ArrayDeque<>();
  private final List<Settlement.Rejection> rejections = new ArrayList<>();
  private final Backoff backoff;
  private @Nullable String token;
  private Replicas.@Nullable Member failedAt;
  private long failures;
  private int written;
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
      replace(kept.length == 0 ? List.of() : List.of(part().slice(kept)));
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
    return !underWay && backoff.isDue(nowNanos);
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
    replace(List.of());
  }

  /** The current part gives way to others, or to none. */
  void replace(List<Part> replacements) {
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
    return parts.isEmpty();
  }

  void settleAsDelivered() {
    rejections.sort(Comparator.comparingInt(Settlement.Rejection::row));
    batch.onSettled().accept(new Settlement.Delivered(written, rejections));
  }

  void settleAsAbandoned(WeirException cause) {
    batch.onSettled().accept(new Settlement.Abandoned(cause));
  }
}
