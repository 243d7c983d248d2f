package dev.weir.engine.worker;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.chain.OperatorClasses;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ledger;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.output.ChangeRouter;
import dev.weir.engine.output.Cursor;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.output.Untraced;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Puts polled batches through the decoder and the chain, one at a time. It can pause between two
 * payloads, when the outputs are full or a schema is awaited, so that the worker keeps polling.
 */
final class Pump<I, O> implements AutoCloseable {
  private final RunContext run;
  private final Plan<I, O> plan;
  private final OperatorClasses classes;
  private final Outputs outputs;
  private final Cursor cursor;
  private final SchemaWait schemaWait;
  private final RecordFeed<I> records;
  private final @Nullable ChangeFeed<I> changes;

  private RunningChain<I> chain;
  private @Nullable Ticket ticket;
  private int next;
  private boolean progressed;
  private boolean halted;

  /** Builds the chain and opens the format. Blocks. */
  Pump(WorkerSetup setup, Plan<I, O> plan, Outputs outputs) {
    this.run = setup.run();
    this.plan = plan;
    this.classes = setup.classes();
    this.outputs = outputs;
    this.cursor = outputs.cursor();
    this.schemaWait = new SchemaWait(run);
    this.chain = new RunningChain<>(plan.chain(), cursor, classes, outputs.collector());
    ChangeRouter router = outputs.changes();
    if (router != null) {
      chain.requireFitForChanges();
    }
    outputs.defineStages(chain.stages());
    this.records = new RecordFeed<>(setup, plan, outputs, schemaWait);
    this.changes = router == null ? null : new ChangeFeed<>(records, router, cursor);
  }

  boolean isBusy() {
    return ticket != null;
  }

  void accept(PolledBatch batch, Ledger ledger) {
    ticket = ledger.open(batch, chain.holdsRecords(), run.scheduler().nanoTime());
    next = 0;
    records.begin(ticket);
  }

  /** Goes on with the batch in hand, and returns whether it got any further. */
  boolean resume(long nowNanos) {
    Ticket held = requireNonNull(ticket);
    if (!schemaWait.isDue(nowNanos)) {
      return false;
    }
    int first = next;
    cursor.enter(held, next);
    try {
      pushPayloads(held, nowNanos);
    } catch (Throwable e) {
      throw fail(held, next, e);
    }
    if (next > first) {
      progressed = true;
      schemaWait.succeeded(nowNanos);
    }
    if (next == held.size()) {
      finish(held);
    }
    return next > first || ticket == null;
  }

  /**
   * Ends the batch in hand early if it is of such a lane. Its other payloads will be read again.
   */
  void leave(Predicate<Lane> lanes) {
    if (ticket != null && lanes.test(ticket.lane())) {
      finish(ticket);
    }
  }

  /** Starts afresh with a chain that remembers nothing. */
  void rebuildChain(Ledger ledger) {
    if (ticket != null) {
      flush(ticket);
    }
    drain(ledger);
    replaceChain();
  }

  private void replaceChain() {
    publishCounts();
    chain = new RunningChain<>(plan.chain(), cursor, classes, outputs.collector());
  }

  /** Lets stages emit what they have kept for the end. */
  void drain(Ledger ledger) {
    if (halted || !chain.holdsRecords()) {
      return;
    }
    Ticket held = ledger.openOutsideLanes(new Untraced(run.uniqueId()), run.scheduler().nanoTime());
    cursor.enter(held, 0);
    try {
      chain.drain();
    } catch (Throwable e) {
      throw fail(held, 0, e);
    }
    release(held);
  }

  /** Whether any payload has been through the chain. */
  boolean hasProgressed() {
    return progressed;
  }

  /** Why a schema cannot be fetched, or null. */
  @Nullable WeirException outage() {
    return schemaWait.cause();
  }

  void publishCounts() {
    records.stage().publish();
    chain.stages().forEach(Stage::publish);
  }

  @Override
  public void close() {
    records.close();
  }

  private void pushPayloads(Ticket held, long nowNanos) {
    TimeSlice slice = new TimeSlice(run.scheduler(), nowNanos);
    while (next < held.size() && !outputs.isInterrupted()) {
      boolean pushed =
          changes == null
              ? records.push(held, next, chain, nowNanos)
              : changes.push(held, next, chain, nowNanos);
      if (!pushed) {
        return;
      }
      WeirException exceeded = held.checkErrorLimit(next);
      if (exceeded != null) {
        throw exceeded;
      }
      next++;
      if (slice.isOver()) {
        return;
      }
    }
  }

  private void finish(Ticket held) {
    flush(held);
    held.endAt(next);
    release(held);
  }

  private void flush(Ticket held) {
    try {
      if (next > 0) {
        cursor.enter(held, next - 1);
        chain.flush();
      }
    } catch (Throwable e) {
      throw fail(held, next - 1, e);
    }
  }

  private WeirException fail(Ticket held, int payload, Throwable thrown) {
    WeirException failure = Halt.locate(thrown, held.payload(payload));
    if (held.caller() == null || !Ticket.failsRequestAlone(failure)) {
      halted = true;
    } else if (chain.holdsRecords()) {
      // What the stages still hold of this request must not reach the next caller.
      replaceChain();
    }
    held.failAt(payload, failure, run.scheduler().nanoTime());
    release(held);
    return failure;
  }

  private void release(Ticket held) {
    if (held.equals(ticket)) {
      ticket = null;
      schemaWait.succeeded(run.scheduler().nanoTime());
    }
    cursor.leave();
    held.release();
  }
}
