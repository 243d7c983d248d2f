package dev.weir.engine.worker;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Read;
import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.chain.OperatorClasses;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ledger;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.output.ChangeRouter;
import dev.weir.engine.output.Cursor;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts polled batches through the decoder and the chain, one at a time. It can pause between two
 * payloads, when the outputs are full or a schema is awaited, so that the worker keeps polling.
 */
final class Pump<I, O> implements AutoCloseable {
  private final RunContext run;
  private final Plan<I, O> plan;
  private final OperatorClasses classes;
  private final PayloadDecoder<?, I> decoder;
  private final Outputs outputs;
  private final @Nullable ChangeRouter changes;
  private final Cursor cursor;
  private final Stage decodeStage;
  private final SchemaWait schemaWait;
  private final RequestSchemas requestSchemas = new RequestSchemas();
  private RunningChain<I> chain;
  private @Nullable Ticket ticket;
  private @Nullable Map<String, String> notedDecoding;
  private int next;
  private boolean progressed;
  private boolean halted;

  /** Builds the chain and opens the format. Blocks. */
  Pump(WorkerSetup setup, Plan<I, O> plan, Outputs outputs) {
    this.run = setup.run();
    this.plan = plan;
    this.classes = setup.classes();
    this.outputs = outputs;
    this.changes = outputs.changes();
    this.cursor = outputs.cursor();
    this.decodeStage =
        cursor.newStage(
            StageKind.DECODER, Plan.DECODE_STAGE, plan.input().policy(), ErrorPolicy.TO_ERROR);
    this.schemaWait = new SchemaWait(run);
    this.chain = new RunningChain<>(plan.chain(), cursor, classes, outputs.collector());
    if (changes != null) {
      chain.requireFitForChanges();
    }
    outputs.defineStages(chain.stages());
    Decoding<I> decoding = plan.input().decoding();
    Shape<I> shape = Shape.of(decoding.type());
    this.decoder = new PayloadDecoder<>(setup.formats().get(), shape, this::admits);
  }

  private boolean admits(Read<?> schema) {
    return (ticket != null && ticket.caller() != null)
        ? requestSchemas.admits(schema, this::fits)
        : fits(schema);
  }

  private boolean fits(Read<?> schema) {
    UnaryOperator<Type.Struct> typing = plan.rowTyping();
    return typing == null
        || (changes != null && !changes.hasOneTable())
        || outputs.admit(
            typing.apply(Binder.rowType(schema)), ticket == null ? 0 : ticket.polledAtNanos());
  }

  boolean isBusy() {
    return ticket != null;
  }

  void accept(PolledBatch batch, Ledger ledger) {
    ticket = ledger.open(batch, chain.holdsRecords(), run.scheduler().nanoTime());
    next = 0;
    notedDecoding = null;
    requestSchemas.forget();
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
      schemaWait.succeeded(run.scheduler().nanoTime());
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
    Ticket held = ledger.openOutsideLanes(new Drained(run.uniqueId()), run.scheduler().nanoTime());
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
    decodeStage.publish();
    chain.stages().forEach(Stage::publish);
  }

  @Override
  public void close() {
    decoder.close();
  }

  private void pushPayloads(Ticket held, long nowNanos) {
    TimeSlice slice = new TimeSlice(run.scheduler(), nowNanos);
    while (next < held.size() && !outputs.isInterrupted()) {
      if (!(changes == null ? push(held, nowNanos) : pushChange(changes, held, nowNanos))) {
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

  /** Returns false if the payload must wait for its schema. */
  private boolean push(Ticket held, long nowNanos) {
    Payload payload = held.payload(next);
    if (payload.value() == null && payload.defect() == null) {
      decodeStage.countFiltered();
      return true;
    }
    try {
      if (!decoder.begin(payload)) {
        return false;
      }
    } catch (WeirException e) {
      return unreadable(held, e, nowNanos);
    } catch (Throwable e) {
      throw decodeStage.bug(e);
    }
    takeInHand(held);
    int child = 0;
    do {
      cursor.takeChild(child++);
      pushRecord();
    } while (decoder.nextRecord());
    return true;
  }

  /** As {@link #push}. A row that has failed was not dropped, so its older version stays. */
  private boolean pushChange(ChangeRouter router, Ticket held, long nowNanos) {
    Payload payload = held.payload(next);
    if (payload.isSuperseded() && router.isUndoneByRemoval(requireNonNull(payload.change()))) {
      decodeStage.countFiltered();
      return true;
    }
    if (payload.defect() != null) {
      return push(held, nowNanos);
    }
    Change change = requireNonNull(payload.change());
    router.begin(change);
    cursor.moveTo(next);
    if (!change.operation().hasRow()) {
      decodeStage.countPassed(1);
      router.remove();
      return true;
    }
    long failuresBefore = failures(router);
    boolean pushed = push(held, nowNanos);
    if (pushed && failures(router) == failuresBefore) {
      router.retractElsewhere();
    }
    return pushed;
  }

  private long failures(ChangeRouter router) {
    long failures = decodeStage.failures() + router.stage().failures();
    for (Stage stage : chain.stages()) {
      failures += stage.failures();
    }
    return failures;
  }

  private void pushRecord() {
    I record;
    try {
      record = decoder.decode();
    } catch (WeirException e) {
      undecodable(e);
      return;
    } catch (Throwable e) {
      throw decodeStage.bug(e);
    }
    decodeStage.countPassed(1);
    chain.collect(record);
  }

  private boolean unreadable(Ticket held, WeirException failure, long nowNanos) {
    if (failure.failureClass() == FailureClass.RETRYABLE) {
      decodeStage.countRetry();
      schemaWait.failed(failure.with(ErrorField.STAGE, Plan.DECODE_STAGE), nowNanos);
      return false;
    }
    takeInHand(held);
    held.receipt().parents().noteUnreadable(next);
    undecodable(held.caller() == null ? failure : RequestSchemas.blameCaller(failure));
    return true;
  }

  private void undecodable(WeirException failure) {
    if (decodeStage.reject(failure)) {
      cursor.sendToError(decodeStage, null, failure);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The instance changes only when the schema does.
  private void takeInHand(Ticket held) {
    cursor.moveTo(next);
    if (decoder.notes() != notedDecoding) {
      notedDecoding = decoder.notes();
      held.decodedWith(next, notedDecoding);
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
    }
    cursor.leave();
    held.release();
  }

  /** Stands in for the payload of the records that stages emit when they are drained. */
  private record Drained(String id) implements Payload {
    @Override
    public Lane lane() {
      return new Lane("drain", id);
    }

    @Override
    public long offset() {
      return 0;
    }

    @Override
    public @Nullable ByteBuffer value() {
      return null;
    }
  }
}
