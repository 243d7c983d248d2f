package dev.weir.engine.delivery;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.retry.Backoff;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The queue of one shard of a sink. A failed write goes to each other replica at once, then through
 * the quick retries of {@link Backoff}, and then through the long waits of {@link Recovery}, always
 * with the same bytes and the same token.
 */
final class Shard {
  private final RunContext run;
  private final Mailbox mailbox;
  private final String sink;
  private final TableMonitor table;
  private final int writesInFlight;
  private final ReplicaSet replicas;
  private final Recovery recovery;
  private final ResponseWatchdog watchdog;
  private final String tokenPrefix;
  private final Deque<QueuedBatch> queue = new ArrayDeque<>();
  private final Metrics.Counter retries;
  private final Metrics.Counter batches;
  private final Metrics.Gauge queued;
  private final LongConsumer writeTime;

  /** Thread-safe, since workers count the bad rows. */
  final Consumer<FailureClass> errors;

  private long tokensIssued;
  private long pausedUntilNanos;
  private boolean draining;
  private @Nullable WeirException lastFailure;

  /** Once this is set, every queued batch is abandoned with it. */
  private @Nullable WeirException closedBy;

  Shard(RunContext run, Mailbox mailbox, ConnectedSink connected, int index, TableMonitor table) {
    this.run = run;
    this.mailbox = mailbox;
    this.sink = connected.name();
    this.table = table;
    this.writesInFlight = connected.writesPerShard();
    PipelineMetrics metrics = run.metrics();
    Map<String, String> labels = Map.of("stage", sink, "shard", Integer.toString(index));
    retries = metrics.counter("etl_sink_retries_total", "Writes sent again", labels);
    batches = metrics.counter("etl_sink_batches_total", "Sealed batches delivered", labels);
    queued = metrics.gauge("etl_sink_queue_batches", "Sealed batches not yet delivered", labels);
    writeTime = metrics.timer("etl_sink_write_seconds", "The time that a write takes", labels);
    errors = metrics.errorCounter("etl_sink_errors_total", "Failed writes and bad rows", labels);
    this.replicas = new ReplicaSet(connected.connection().shards().get(index), metrics, labels);
    this.recovery = new Recovery(run, sink);
    this.watchdog = new ResponseWatchdog(run, sink);
    this.tokenPrefix = run.uniqueId() + "-";
  }

  void enqueue(SealedBatch batch) {
    queue.addLast(new QueuedBatch(batch, new Backoff(run)));
  }

  /** Starts the writes that are due. */
  void step(long nowNanos) {
    if (draining && closedBy == null) {
      closedBy = recovery.cause();
    }
    if (closedBy != null) {
      abandonWaiting(closedBy);
    } else if (recovery.isDue(nowNanos) && nowNanos >= pausedUntilNanos) {
      queue.stream()
          .limit(isRecovering() ? 1 : writesInFlight)
          .filter(batch -> batch.isReady(nowNanos))
          .toList()
          .forEach(batch -> write(batch, nowNanos));
    }
    // Once the watchdog has reported an outage, that lasts through the retry after a timeout.
    boolean awaitsResponse =
        watchdog.outage() == null
            ? queue.stream().limit(writesInFlight).anyMatch(QueuedBatch::isWriting)
            : !queue.isEmpty();
    watchdog.step(awaitsResponse && !isRecovering(), nowNanos);
    queued.set(queue.size());
  }

  /** The run is ending: quick retries go on, but no batch waits for recovery. */
  void drain() {
    draining = true;
  }

  boolean isRetrying() {
    return queue.stream().limit(writesInFlight).anyMatch(batch -> !batch.isWriting());
  }

  boolean isRecovering() {
    return recovery.cause() != null;
  }

  /** Why no replica can be written to, or null. */
  @Nullable WeirException outage() {
    return isRecovering() || replicas.areAllUnhealthy() ? lastFailure : watchdog.outage();
  }

  private void write(QueuedBatch batch, long nowNanos) {
    batch.dropWithdrawn();
    if (batch.isComplete()) {
      acknowledge(batch);
      if (queue.isEmpty()) {
        // With nothing left to retry, only reading on can show whether the sink is back.
        recovery.succeeded(nowNanos);
      }
      return;
    }
    if (batch.lastFailedReplica() != null) {
      retries.add(1);
    }
    ReplicaSet.Member member = replicas.choose(batch.lastFailedReplica(), nowNanos);
    BatchPart part = batch.currentPart();
    String token = batch.beginWrite(() -> tokenPrefix + ++tokensIssued);
    run.scheduler()
        .execute(
            () -> {
              WriteAttempt attempt = WriteAttempt.make(part, token, member.replica(), table);
              mailbox.post(() -> writeEnded(batch, member, attempt, nowNanos));
            });
  }

  private void writeEnded(
      QueuedBatch batch, ReplicaSet.Member member, WriteAttempt attempt, long startNanos) {
    long nowNanos = run.scheduler().nanoTime();
    writeTime.accept(nowNanos - startNanos);
    switch (attempt) {
      case WriteAttempt.Written written -> batch.written(written.rejections());
      case WriteAttempt.Refused refused -> {
        if (!refused.serverAskedForSplit() || !batch.delaySplit(nowNanos)) {
          batch.refused(refused.replacements());
        }
      }
      case WriteAttempt.Failed failed -> {
        writeFailed(batch, member, failed, nowNanos);
        return;
      }
    }
    member.breaker().succeeded();
    watchdog.reset();
    recovery.succeeded(nowNanos);
    if (batch.isComplete()) {
      acknowledge(batch);
    }
  }

  private void acknowledge(QueuedBatch batch) {
    queue.remove(batch);
    batches.add(1);
    batch.acknowledge();
  }

  private void writeFailed(
      QueuedBatch batch, ReplicaSet.Member member, WriteAttempt.Failed attempt, long nowNanos) {
    WeirException cause = attempt.cause().with(ErrorField.SINK, sink);
    boolean retryable = cause.failureClass() == FailureClass.RETRYABLE;
    boolean worthRepeating = retryable || !attempt.recognised();
    boolean hasUntriedReplica = batch.failed(member) % replicas.size() != 0;
    member.breaker().failed(nowNanos);
    lastFailure = cause;
    // A server's Retry-After applies to every batch, once no other replica is left to try.
    long retryAfterNanos = hasUntriedReplica ? 0 : Backoff.retryAfterNanos(cause);
    pausedUntilNanos = Math.max(pausedUntilNanos, nowNanos + retryAfterNanos);
    boolean retried =
        worthRepeating
            && (hasUntriedReplica
                || (!isRecovering() && batch.backoff.schedule(nowNanos, retryAfterNanos)));
    errors.accept(retried || retryable ? FailureClass.RETRYABLE : FailureClass.FATAL);
    if (!retried) {
      retriesExhausted(batch, cause, nowNanos);
    }
  }

  private void retriesExhausted(QueuedBatch batch, WeirException cause, long nowNanos) {
    if (cause.failureClass() != FailureClass.RETRYABLE) {
      run.supervisor().fail(cause);
      closedBy = cause;
    } else if (draining) {
      closedBy = cause;
    } else if (!run.tuning().recovery().enabled()) {
      queue.remove(batch);
      batch.abandon(cause);
    } else if (recovery.isDue(nowNanos) && !recovery.schedule(cause, false, nowNanos)) {
      closedBy = cause;
    }
  }

  private void abandonWaiting(WeirException cause) {
    queue.stream().filter(batch -> !batch.isWriting()).forEach(batch -> batch.abandon(cause));
    queue.removeIf(batch -> !batch.isWriting());
  }
}
