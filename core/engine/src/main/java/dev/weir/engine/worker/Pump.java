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
 * payloads, when the outputs are full or a schema is awaited, so that the worker keeps polling. For
 * a wait within one payload, see {@link Pauses}.
 */
final class Pump<I, O> implements AutoCloseable {
  private final RunContext run;
  private final Plan<I, O> plan;
  private final OperatorClasses classes;
  private final Outputs outputs;
  private final Ledger ledger;
  private final Cursor cursor;
  private final SchemaWait schemaWait;
  private final RecordFeed<I> records;
  private final @Nullable ChangeFeed<I> changes;

  private RunningChain<I> chain;
  private @Nullable Ticket ticket;
  private long takenAtNanos;
  private int next;
  private boolean progressed;
  private boolean holding;
  private boolean halted;

  /** Builds the chain and opens the format. Blocks. */
  Pump(WorkerSetup setup, Plan<I, O> plan, Outputs outputs, Ledger ledger) {
    this.ledger = ledger;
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

  void accept(PolledBatch batch, long polledAtNanos) {
    if (chain.holdsRecords() && !takesBatchesWhole()) {
      ledger.openGroup(polledAtNanos);
    }
    ticket = ledger.open(batch, chain.holdsRecords(), polledAtNanos);
    takenAtNanos = run.scheduler().nanoTime();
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

  /** The same, if its lane has moved away while the chain was in a pause. */
  void leaveIfWithdrawn() {
    if (ticket != null && ticket.hasLostLane()) {
      finish(ticket);
    }
  }

  /** Lets the payloads so far be committed without the rest, if their batch has taken long. */
  void cutIfTakenBefore(long limitNanos) {
    if (takenAtNanos < limitNanos && next > 0 && !takesBatchesWhole()) {
      cut(() -> {});
    }
  }

  /** Starts afresh with a chain that remembers nothing. */
  void rebuildChain() {
    cut(
        () -> {
          drain();
          replaceChain();
        });
  }

  /** Ends the batch in hand, if there is one, and takes its rest as a new one after an action. */
  private void cut(Runnable between) {
    Ticket held = ticket;
    if (held == null) {
      between.run();
      return;
    }
    flush(held);
    // After a failure, the rest is read again in any case.
    PolledBatch rest = held.hasEndedAt(next) ? null : held.cutAt(next);
    release(held);
    between.run();
    if (rest != null && !held.hasLostLane()) {
      accept(rest, held.polledAtNanos());
    }
  }

  /** A caller or a replay waits for each batch's outcome, so no stage may hold records past it. */
  private boolean takesBatchesWhole() {
    return plan.takesRequests() || plan.mode().isReplay();
  }

  private void replaceChain() {
    holding = false;
    publishCounts();
    chain = new RunningChain<>(plan.chain(), cursor, classes, outputs.collector());
  }

  /** Lets stages emit what they have kept for the end. */
  void drain() {
    if (halted || !chain.holdsRecords() || ledger.hasGroupFailed()) {
      ledger.closeGroup();
      return;
    }
    Ticket held = ledger.openOutsideLanes(new Untraced(run.uniqueId()), run.scheduler().nanoTime());
    cursor.enter(held, 0);
    try {
      chain.drain();
    } catch (Throwable e) {
      throw fail(held, 0, e);
    }
    ledger.closeGroup();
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
    TimeSlice slice = new TimeSlice(run.scheduler(), nowNanos, Reading.MAX_WAIT_NANOS);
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
    schemaWait.succeeded(run.scheduler().nanoTime());
  }

  private void flush(Ticket held) {
    try {
      if (next > 0) {
        cursor.enter(held, next - 1);
        holding = chain.flush();
        if (holding && takesBatchesWhole()) {
          chain.drain();
          replaceChain();
        }
      }
    } catch (Throwable e) {
      throw fail(held, next - 1, e);
    }
    if (!holding) {
      ledger.closeGroup();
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
    schemaWait.succeeded(run.scheduler().nanoTime());
    return failure;
  }

  private void release(Ticket held) {
    if (held.equals(ticket)) {
      ticket = null;
    }
    cursor.leave();
    held.chargeNotes();
    held.release();
  }
}
