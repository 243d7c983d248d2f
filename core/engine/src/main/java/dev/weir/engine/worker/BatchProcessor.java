package dev.weir.engine.worker;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.ErrorTally;
import dev.weir.engine.checkpoint.Ledger;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.output.Backpressure;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.output.ProcessingContext;
import dev.weir.engine.output.UnknownPayload;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts one polled batch at a time through the decoder and the chain. It opens the batch's ticket,
 * and holds it until the last payload has left the chain. It can stop between two payloads, when
 * the outputs are full or a schema is missing, so that the worker keeps polling. For a wait within
 * one payload, see {@link NestedLoop}.
 */
final class BatchProcessor<I> implements AutoCloseable {
  private final RunContext run;
  private final InputMode mode;
  private final Ledger ledger;
  private final Backpressure backpressure;
  private final ProcessingContext context;
  private final Supplier<RunningChain<I>> chains;
  private final RecordFeed<I> records;
  private final Routing.Feed<I> feed;

  private RunningChain<I> chain;

  /** That of the current batch, or null between two batches. */
  private @Nullable Ticket ticket;

  /** The index of the current batch's next payload. */
  private int next;

  private long startedAtNanos;
  private boolean hasProcessedAny;
  private boolean stagesHoldRecords;
  private boolean hasFailed;
  private boolean isStopped;

  /** Builds the chain and opens the format. Blocks. */
  BatchProcessor(
      WorkerSetup setup, Plan<I, ?> plan, Outputs outputs, Routing routing, Ledger ledger) {
    this.run = setup.run();
    this.mode = setup.mode();
    this.ledger = ledger;
    this.backpressure = outputs.backpressure;
    this.context = outputs.context;

    this.chains =
        () -> new RunningChain<>(plan.chain(), context, setup.classes(), routing.collector());
    this.chain = chains.get();
    routing.checkChain(chain);
    outputs.setChainStages(chain.stages());
    this.records = new RecordFeed<>(setup, plan, outputs, routing);
    this.feed = routing.feed(records, records.stage);
    if (plan.mode() == Mode.CHECK) {
      records.checkFusion(chain);
    }
  }

  boolean isBusy() {
    return ticket != null;
  }

  /** Makes a batch the current one, and opens its ticket. */
  void accept(PolledBatch batch, long polledAtNanos) {
    if (chain.mayHoldRecords() && !mode.keepsBatchesWhole()) {
      ledger.openGroup(polledAtNanos);
    }
    ticket = ledger.open(batch, mode.observe(batch), chain.mayHoldRecords(), polledAtNanos);
    startedAtNanos = run.scheduler().nanoTime();
    next = 0;
    records.beginBatch(ticket);
  }

  /** Processes more of the current batch, and returns whether it got any further. */
  boolean process(long nowNanos) {
    Ticket current = requireNonNull(ticket);
    if (!records.isReady(nowNanos)) {
      return false;
    }
    int first = next;
    context.enter(current, next);
    try {
      pushPayloads(current, nowNanos);
    } catch (Throwable e) {
      throw fail(current, next, e);
    }
    if (next > first) {
      hasProcessedAny = true;
      records.endOutage(nowNanos);
    }
    if (next == current.size()) {
      endBatch(current);
    }
    return next > first || ticket == null;
  }

  private void pushPayloads(Ticket current, long nowNanos) {
    TimeSlice slice = new TimeSlice(run.scheduler(), nowNanos, Worker.MAX_WAIT_NANOS);
    ErrorTally errors = current.errors;
    while (next < current.size() && !backpressure.needsRecheck()) {
      if (!feed.push(current, next, chain, nowNanos)) {
        return;
      }
      WeirException exceeded = errors.checkPayload(next);
      if (exceeded != null) {
        throw exceeded;
      }
      next++;
      if (slice.isOver()) {
        return;
      }
    }
  }

  // Ending a batch

  /** Ends the current batch early if it is of such a lane. The rest of it will be read again. */
  void endBatchOf(Predicate<Lane> lanes) {
    if (ticket != null && lanes.test(ticket.lane())) {
      endBatch(ticket);
    }
  }

  void endBatchIfRevoked() {
    if (ticket != null && ticket.isLaneRevoked()) {
      endBatch(ticket);
    }
  }

  private void endBatch(Ticket current) {
    flush(current);
    current.endAt(next);
    release(current);
    records.endOutage(run.scheduler().nanoTime());
  }

  /** Splits a batch that has taken long, so that its processed payloads can be committed. */
  void splitIfStartedBefore(long limitNanos) {
    if (startedAtNanos < limitNanos && next > 0 && !mode.keepsBatchesWhole()) {
      split(() -> {});
    }
  }

  /** Ends the current batch, if there is one, runs an action, and accepts the rest of the batch. */
  private void split(Runnable between) {
    Ticket current = ticket;
    if (current == null) {
      between.run();
      return;
    }
    flush(current);
    // After a failure, the rest will be read again in any case.
    PolledBatch rest = current.end() <= next ? null : current.splitAt(next);
    release(current);
    between.run();
    if (rest != null && !current.isLaneRevoked()) {
      accept(rest, current.polledAtNanos);
    }
  }

  private void flush(Ticket current) {
    try {
      if (next > 0) {
        context.enter(current, next - 1);
        stagesHoldRecords = chain.flush();
        if (stagesHoldRecords && mode.keepsBatchesWhole()) {
          chain.drain();
          replaceChain();
        }
      }
    } catch (Throwable e) {
      throw fail(current, next - 1, e);
    }
    if (!stagesHoldRecords) {
      ledger.closeGroup();
    }
  }

  private WeirException fail(Ticket failed, int payload, Throwable thrown) {
    WeirException failure = ChainAbort.locate(thrown, failed.payload(payload));
    if (!failed.observer.absorbs(failure)) {
      hasFailed = true;
    } else if (chain.mayHoldRecords()) {
      // The run goes on, and what the stages hold of this batch must not go out with the next.
      replaceChain();
    }
    failed.failAt(payload, failure, run.scheduler().nanoTime());
    release(failed);
    records.endOutage(run.scheduler().nanoTime());
    return failure;
  }

  private void release(Ticket done) {
    if (done.equals(ticket)) {
      ticket = null;
    }
    context.leave();
    done.chargeForPaths();
    done.release();
  }

  // Draining the chain

  /** Makes the stages emit what they hold, when a commit must not wait for them any longer. */
  void drainHeldRecords() {
    if (ledger.isGroupOpen()) {
      rebuildChain();
    }
  }

  /** Drains the chain, and goes on with a new one, which remembers nothing. */
  void rebuildChain() {
    split(
        () -> {
          drainChain();
          replaceChain();
        });
  }

  /** Ends the current batch and drains the chain. No batch may follow. */
  void stop() {
    isStopped = true;
    endBatchOf(_ -> true);
    drainChain();
  }

  boolean isStopped() {
    return isStopped;
  }

  private void drainChain() {
    if (hasFailed || !chain.mayHoldRecords() || ledger.hasGroupFailed()) {
      ledger.closeGroup();
      return;
    }
    Ticket drained =
        ledger.openForDrain(new UnknownPayload(run.uniqueId()), run.scheduler().nanoTime());
    context.enter(drained, 0);
    try {
      chain.drain();
    } catch (Throwable e) {
      throw fail(drained, 0, e);
    }
    ledger.closeGroup();
    release(drained);
  }

  private void replaceChain() {
    stagesHoldRecords = false;
    publishCounts();
    chain = chains.get();
  }

  boolean hasProcessedAny() {
    return hasProcessedAny;
  }

  /** Why a schema cannot be fetched, or null. */
  @Nullable WeirException outage() {
    return records.outage();
  }

  void publishCounts() {
    records.publishCounts();
    chain.stages().forEach(Stage::publish);
  }

  @Override
  public void close() {
    records.close();
  }
}
