package dev.weir.engine.output;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.api.source.Lane;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.delivery.BatchOutcome;
import dev.weir.engine.delivery.SealedBatch;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The batches that one worker has sealed for a sink, until their acknowledgements are applied. An
 * acknowledgement first sends the batch's rejected rows to error handling, and then releases its
 * tickets.
 */
final class InFlightBatches {
  private static final long SATURATED_BYTES = 32 << 20;
  private static final int REJECTIONS_AT_ONCE = 256;

  /** While more rejected rows than this wait for error handling, no further batch is written. */
  private static final int MAX_UNHANDLED_REJECTIONS = 10_000;

  private final Scheduler scheduler;
  private final Mailbox mailbox;
  private final ByteBudget budget;
  private final SinkOutput<?> output;
  private final Dispatcher dispatcher;
  private final Stage stage;
  private final SinkOutput.Owner owner;
  private final LongConsumer latency;
  private final Deque<Acknowledgement> acknowledgements = new ArrayDeque<>();

  /** The coordinator adds to it and reads it; the worker subtracts. */
  private final AtomicInteger unhandledRejections = new AtomicInteger();

  /** How many rejections of the oldest acknowledgement have been handled. */
  private int handled;

  private int batches;
  private long chargedBytes;

  /** Set once this sink's rejections are ending the run. The coordinator reads it. */
  private volatile @Nullable WeirException cancellation;

  private record Acknowledgement(int shard, Provenance rows, long bytes, BatchOutcome outcome) {}

  InFlightBatches(
      Outputs outputs, ByteBudget budget, SinkOutput<?> output, SinkOutput.Owner owner) {
    this.scheduler = outputs.run.scheduler();
    this.mailbox = outputs.mailbox;
    this.budget = budget;
    this.output = output;
    this.dispatcher = outputs.dispatchers.apply(output.delivery);
    this.stage = output.stage;
    this.owner = owner;
    PipelineMetrics metrics = outputs.run.metrics();
    this.latency =
        metrics.timer(
            "etl_sink_latency_seconds",
            "From polling a batch's oldest payload to the batch's delivery",
            Map.of("stage", stage.name()));
  }

  boolean isEmpty() {
    return batches == 0;
  }

  boolean hasFreeWrite() {
    return batches < output.delivery.writesInFlight();
  }

  /** True if a batch is queued behind each of the writes that the sink can run at once. */
  boolean isBacklogged() {
    return batches / 2 >= output.delivery.writesInFlight();
  }

  /** True if reading further ahead would only give the garbage collector more to copy. */
  boolean isSaturated() {
    return chargedBytes >= SATURATED_BYTES && isBacklogged();
  }

  /** {@code bytes} is what the budget has been charged for the block. */
  void send(int shard, Table<Block> table, Block block, Provenance rows, long bytes) {
    batches++;
    chargedBytes += bytes;
    SealedBatch.Sender sender =
        new SealedBatch.Sender() {
          @Override
          public BitSet withdrawnRows() {
            return rows.withdrawnRows();
          }

          @Override
          public @Nullable WeirException cancellation() {
            return cancellation;
          }

          @Override
          public boolean isOverloaded() {
            return unhandledRejections.get() > MAX_UNHANDLED_REJECTIONS;
          }

          @Override
          public void acknowledge(BatchOutcome outcome) {
            unhandledRejections.addAndGet(outcome.rejections().size());
            mailbox.post(
                () -> {
                  acknowledgements.addLast(new Acknowledgement(shard, rows, bytes, outcome));
                  applyOldest();
                });
          }
        };
    dispatcher.dispatch(shard, new SealedBatch(table, block, sender), rows);
    owner.loadIncreased();
  }

  /**
   * Handles the next few rejections of the oldest acknowledgement, and completes its batch after
   * the last. They go a few at a time, since the error records of a batch that is rejected whole
   * may take many times its size.
   */
  private void applyOldest() {
    Acknowledgement oldest = acknowledgements.peekFirst();
    if (oldest == null) {
      return;
    }
    List<BatchOutcome.Rejection> all = oldest.outcome.rejections();
    if (!all.isEmpty()
        && stage.kind() == StageKind.SINK
        && owner.waitsForErrorBudget(this::applyOldest)) {
      return;
    }
    List<BatchOutcome.Rejection> next =
        all.subList(handled, Math.min(all.size(), handled + REJECTIONS_AT_ONCE));
    handled += next.size();
    unhandledRejections.addAndGet(-next.size());
    boolean isLast = handled == all.size();
    if (isLast) {
      acknowledgements.removeFirst();
      handled = 0;
    }
    if (!acknowledgements.isEmpty()) {
      mailbox.post(this::applyOldest);
    }
    ChainAbort abort = rejectAll(oldest, next);
    boolean isPartial = oldest.outcome instanceof BatchOutcome.Partial;
    if (isLast && !isPartial) {
      complete(oldest);
    }
    if (abort != null) {
      throw abort;
    }
    if (isPartial) {
      checkErrorLimit(oldest.rows, next);
    }
  }

  private void complete(Acknowledgement last) {
    long nowNanos = scheduler.nanoTime();
    switch (last.outcome) {
      case BatchOutcome.Partial _ -> throw new IllegalArgumentException("More is to come");
      case BatchOutcome.Abandoned(WeirException cause) -> last.rows.fail(cause, nowNanos);
      case BatchOutcome.Delivered(int written, var _) -> {
        stage.countPassed(written);
        latency.accept(nowNanos - last.rows.firstPolledAtNanos());
      }
      case BatchOutcome.Cancelled(int written, var _, var unwritten, var cause) -> {
        stage.countPassed(written);
        last.rows.fail(unwritten, cause, nowNanos);
      }
    }
    batches--;
    chargedBytes -= last.bytes;
    budget.refund(last.bytes);
    owner.batchCompleted(last.rows);
    last.rows.release();
  }

  /** Handles every rejected row, and returns the first abort that any of them has caused. */
  private @Nullable ChainAbort rejectAll(
      Acknowledgement acknowledgement, List<BatchOutcome.Rejection> rejected) {
    ChainAbort first = null;
    for (BatchOutcome.Rejection rejection : rejected) {
      RecordRef ref = acknowledgement.rows.recordOf(rejection.row());
      BatchObserver observer = ref.ticket().observer;
      ref.ticket().countRows(ref.payloadIndex(), stage.kind() == StageKind.SINK ? -1 : 0);
      observer.rowRejected(ref, stage.name());
      try {
        output.reject(acknowledgement.shard, ref, rejection.value(), rejection.cause());
      } catch (ChainAbort abort) {
        first = Objects.requireNonNullElse(first, abort);
        if (!observer.absorbs(ref.fail(abort, scheduler.nanoTime()))) {
          cancellation = ChainAbort.failureOf(first);
        }
      }
    }
    return first;
  }

  /** Ends the run, and the search for more bad rows, if those so far exceed the error limit. */
  private void checkErrorLimit(Provenance rows, List<BatchOutcome.Rejection> rejected) {
    Set<Lane> checked = new HashSet<>();
    for (BatchOutcome.Rejection rejection : rejected) {
      Ticket ticket = rows.recordOf(rejection.row()).ticket();
      WeirException exceeded = checked.add(ticket.lane()) ? ticket.errors.checkLaneSoFar() : null;
      if (exceeded != null) {
        cancellation = exceeded;
        throw exceeded;
      }
    }
  }
}
