package dev.weir.engine.delivery;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.engine.retry.Backoff;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The queue of one shard. A failed write goes to each other replica at once, then through the quick
 * retries, and then through recovery, always with the same bytes and token.
 */
final class Shard {
  private final RunContext run;
  private final Mailbox mailbox;
  private final String sink;
  private final CurrentTable table;
  private final int writesInFlight;
  private final ShardMeter meter;
  private final Replicas replicas;
  private final Recovery recovery;
  private final Silence silence;
  private final String tokenPrefix;
  private final Deque<Shipment> queue = new ArrayDeque<>();
  private long tokensIssued;
  private long pausedUntilNanos;
  private boolean draining;
  private @Nullable WeirException lastFailure;
  private @Nullable WeirException closedBy;

  Shard(
      RunContext run,
      Mailbox mailbox,
      String sink,
      int index,
      SinkConnection<Block> connection,
      CurrentTable table) {
    this.run = run;
    this.mailbox = mailbox;
    this.sink = sink;
    this.table = table;
    this.writesInFlight = writesInFlight(run, connection);
    this.meter = new ShardMeter(run.metrics(), sink, index);
    this.replicas = new Replicas(connection.shards().get(index), run.metrics(), meter.labels);
    this.recovery = new Recovery(run, sink);
    this.silence = new Silence(run, sink);
    this.tokenPrefix = run.uniqueId() + "-";
  }

  /** Changes must arrive in order, whatever the sink could take. */
  static int writesInFlight(RunContext run, SinkConnection<?> connection) {
    return run.plan().source().isChangeStream() ? 1 : connection.writesInFlight();
  }

  void enqueue(SealedBatch batch) {
    queue.addLast(new Shipment(batch, new Backoff(run)));
  }

  void step(long nowNanos) {
    if (draining && closedBy == null) {
      closedBy = recovery.cause();
    }
    if (closedBy != null) {
      abandonWaiting(closedBy);
    } else if (recovery.isDue(nowNanos) && nowNanos >= pausedUntilNanos) {
      queue.stream()
          .limit(isRecovering() ? 1 : writesInFlight)
          .filter(shipment -> shipment.isReady(nowNanos))
          .toList()
          .forEach(shipment -> send(shipment, nowNanos));
    }
    // Once it is noticed, a silence lasts through the retry of the write that has timed out.
    boolean isOwed =
        silence.outage() == null
            ? queue.stream().limit(writesInFlight).anyMatch(Shipment::isUnderWay)
            : !queue.isEmpty();
    silence.step(isOwed && !isRecovering(), nowNanos);
    meter.queued.set(queue.size());
  }

  /** The run is ending: quick retries go on, but nothing waits for recovery. */
  void drain() {
    draining = true;
  }

  boolean isRetrying() {
    return queue.stream().limit(writesInFlight).anyMatch(shipment -> !shipment.isUnderWay());
  }

  boolean isRecovering() {
    return recovery.cause() != null;
  }

  /** Why no replica can be written to, or null. */
  @Nullable WeirException outage() {
    return isRecovering() || replicas.areAllOpen() ? lastFailure : silence.outage();
  }

  ShardMeter meter() {
    return meter;
  }

  private void send(Shipment shipment, long nowNanos) {
    shipment.dropWithdrawn();
    if (shipment.isComplete()) {
      settle(shipment);
      if (queue.isEmpty()) {
        // With nothing left to try, only reading on can show whether the sink is back.
        recovery.succeeded(nowNanos);
      }
      return;
    }
    if (shipment.failedAt() != null) {
      meter.retries.add(1);
    }
    Replicas.Member member = replicas.choose(shipment.failedAt(), nowNanos);
    Part part = shipment.part();
    String token = shipment.token(() -> tokenPrefix + ++tokensIssued);
    shipment.sent();
    run.scheduler()
        .execute(
            () -> {
              Attempt attempt = Attempt.make(part, token, member.replica(), table);
              mailbox.post(() -> returned(shipment, member, attempt, nowNanos));
            });
  }

  private void returned(
      Shipment shipment, Replicas.Member member, Attempt attempt, long sentAtNanos) {
    long nowNanos = run.scheduler().nanoTime();
    meter.writeTime.accept(nowNanos - sentAtNanos);
    switch (attempt) {
      case Attempt.Written written -> shipment.written(written.rejections());
      case Attempt.Replaced replaced -> {
        if (!replaced.forShape() || !shipment.doubtsSplit(nowNanos)) {
          shipment.replace(replaced.parts());
        }
      }
      case Attempt.Failed failed -> {
        failed(shipment, member, failed, nowNanos);
        return;
      }
    }
    member.breaker().succeeded();
    silence.end();
    recovery.succeeded(nowNanos);
    if (shipment.isComplete()) {
      settle(shipment);
    }
  }

  private void settle(Shipment shipment) {
    queue.remove(shipment);
    meter.batches.add(1);
    shipment.settleAsDelivered();
  }

  private void failed(
      Shipment shipment, Replicas.Member member, Attempt.Failed attempt, long nowNanos) {
    WeirException cause = attempt.cause().with(ErrorField.SINK, sink);
    boolean retryable = cause.failureClass() == FailureClass.RETRYABLE;
    boolean worthRepeating = retryable || !attempt.recognised();
    boolean moreReplicas = shipment.failed(member) % replicas.size() != 0;
    member.breaker().failed(nowNanos);
    lastFailure = cause;
    // A server's wish for a pause holds for every batch, once no other replica is left to try.
    long askedNanos = moreReplicas ? 0 : Backoff.askedNanos(cause);
    pausedUntilNanos = Math.max(pausedUntilNanos, nowNanos + askedNanos);
    boolean retried =
        worthRepeating
            && (moreReplicas
                || (!isRecovering() && shipment.backoff().schedule(nowNanos, askedNanos)));
    meter.countError(retried || retryable ? FailureClass.RETRYABLE : FailureClass.FATAL);
    if (retried) {
      return;
    }
    if (!retryable) {
      run.supervisor().fail(cause);
      closedBy = cause;
    } else if (draining) {
      closedBy = cause;
    } else if (!run.tuning().recovery().enabled()) {
      queue.remove(shipment);
      shipment.settleAsAbandoned(cause);
    } else if (recovery.isDue(nowNanos) && !recovery.schedule(cause, false, nowNanos)) {
      closedBy = cause;
    }
  }

  private void abandonWaiting(WeirException cause) {
    for (Iterator<Shipment> shipments = queue.iterator(); shipments.hasNext(); ) {
      Shipment shipment = shipments.next();
      if (!shipment.isUnderWay()) {
        shipments.remove();
        shipment.settleAsAbandoned(cause);
      }
    }
  }
}
