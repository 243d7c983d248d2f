package dev.weir.engine.output;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.binding.fused.FusedSink;
import dev.weir.binding.fused.NotFusable;
import dev.weir.binding.fused.Tally;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.delivery.CommandBlock;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One worker's output to one sink. Its {@link Batcher} encodes records into open batches, and its
 * {@link InFlightBatches} follows each sealed batch until the sink has acknowledged it.
 *
 * <p>A record may fail to fit only because the table has changed since it was described. Such a
 * record is set aside, with all that follow it, until the table has been described again.
 */
public final class SinkOutput<T> {
  /** A description this recent may reject a value. An unknown field always gets a newer one. */
  private static final long MAX_TABLE_AGE_NANOS = TimeUnit.SECONDS.toNanos(5);

  public final Stage stage;
  public final SinkDelivery delivery;

  final Batcher<T> batcher;
  final InFlightBatches inFlight;

  private final Scheduler scheduler;
  private final Mailbox mailbox;
  private final Owner owner;

  /** How many rows each record adds to its payload's count: 1, or 0 for an error record. */
  private final int goodRowsPerRecord;

  /** Not null while the table is being described. */
  private @Nullable List<SetAside<T>> setAside;

  private long describedAtNanos;

  /** What a sink's output needs from the worker's other outputs. */
  interface Owner {
    void sendToError(Stage stage, RecordRef record, Object current, WeirException failure);

    /** The output has sealed a batch or set a record aside, so there may be no room for more. */
    void loadIncreased();

    /** False if error records may be made now. Otherwise {@code retry} runs when they may. */
    default boolean waitsForErrorBudget(Runnable retry) {
      return false;
    }

    /** The outcome of these rows is final. */
    default void batchCompleted(Provenance rows) {}
  }

  private record SetAside<T>(T record, RecordRef ref) {}

  SinkOutput(Outputs outputs, Stage stage, Shape<T> shape, ByteBudget budget, Owner owner) {

    this.scheduler = outputs.run.scheduler();
    this.mailbox = outputs.mailbox;
    this.delivery = outputs.deliveries.apply(stage.name());
    this.stage = stage;
    this.owner = owner;
    this.goodRowsPerRecord = stage.kind() == StageKind.SINK ? 1 : 0;

    this.inFlight = new InFlightBatches(outputs, budget, this, owner);
    this.batcher = new Batcher<>(outputs.run.plan(), this, shape, budget);
  }

  /** Encodes one record. Every row that goes to a sink passes through here. */
  void add(T record, Ticket ticket, int payload, int child) {
    if (setAside != null) {
      setAside(setAside, record, new RecordRef(ticket, payload, child));
      return;
    }
    try {
      batcher.add(record, ticket, payload, child);
      ticket.countRows(payload, goodRowsPerRecord);
    } catch (WeirException e) {
      encodingFailed(record, new RecordRef(ticket, payload, child), e);
    } catch (Throwable e) {
      throw stage.bug(e);
    }
  }

  // Rows that fused code writes

  /** What fused code writes to. Throws {@link NotFusable} if the sink cannot take that. */
  public FusedSink fusedSink() {
    FusedSink sink = batcher.fusedSink();
    if (sink == null) {
      throw new NotFusable(
          batcher.isSharded()
              ? "its sink chooses a shard for each row"
              : "its sink takes whole rows, not typed columns");
    }
    return sink;
  }

  /** The same, or null. The instance changes when the table does. */
  public @Nullable FusedSink currentFusedSink() {
    return batcher.fusedSink();
  }

  /** Starts a payload that gives about this many rows at most, and gives the tally its limits. */
  public void beginFused(Tally tally, int expectedRows) {
    batcher.beginFused(tally, expectedRows);
  }

  /** Keeps the rows that were written since {@link #beginFused}. */
  public void commitFused(Tally tally, Ticket ticket, int payload) {
    ticket.countRows(payload, tally.rows());
    batcher.commitFused(tally, ticket, payload);
  }

  public void rollBackFused() {
    batcher.rollBackFused();
  }

  /**
   * Sends a command to every shard, after the rows so far. It cannot overtake a record that is set
   * aside, since the worker starts no further payload while there is one.
   */
  public void broadcast(CommandBlock command, RecordRef ref) {
    batcher.broadcast(command, ref);
  }

  /** Returns false if the sink takes no tombstones. Like a command, it overtakes no record. */
  boolean addTombstone(RecordRef ref) {
    boolean taken = batcher.addTombstone(ref);
    ref.ticket().countRows(ref.payloadIndex(), taken ? goodRowsPerRecord : 0);
    return taken;
  }

  /**
   * Applies the sink's error policy to a record that it has rejected, or that cannot be encoded.
   *
   * @param shard whose metrics count the error; 0 if the record has reached none
   * @throws ChainAbort if the policy is to fail, or the record is not at fault
   */
  public void reject(int shard, RecordRef ref, Object current, WeirException failure) {
    int payload = ref.payloadIndex();
    delivery.countError(shard, failure.failureClass());
    ref.ticket().delivery.markUndelivered(payload, payload + 1);
    if (stage.kind() == StageKind.SINK) {
      ref.ticket().errors.noteDropped(payload, stage.position());
    }
    if (stage.applyPolicy(failure.with(ErrorField.SINK, stage.name()))) {
      owner.sendToError(stage, ref, current, failure);
    }
  }

  /**
   * Checks that rows of this struct fit the sink's table. If they do not, and the description is
   * older than {@code seenAtNanos}, this has the table described again and returns false.
   *
   * @throws WeirException if they do not fit a description that is recent enough
   */
  public boolean checkFit(Type.Struct rows, long seenAtNanos) {
    try {
      Binder.checkFit(rows, delivery.table());
      return true;
    } catch (WeirException mismatch) {
      if (describedAtNanos >= seenAtNanos) {
        throw mismatch.with(ErrorField.SINK, stage.name());
      }
      describeTable(new ArrayList<>());
      return false;
    }
  }

  boolean hasInFlight() {
    return !inFlight.isEmpty();
  }

  boolean isAwaitingTable() {
    return setAside != null;
  }

  private void encodingFailed(T record, RecordRef ref, WeirException failure) {
    long maxAgeNanos = failure.descriptor().equals(Errors.FIELD_UNKNOWN) ? 0 : MAX_TABLE_AGE_NANOS;
    boolean isTableRecent = describedAtNanos + maxAgeNanos >= ref.ticket().polledAtNanos;
    if (isTableRecent || failure.failureClass() != FailureClass.RECORD) {
      reject(0, ref, record, failure);
      return;
    }
    List<SetAside<T>> waiting = new ArrayList<>();
    setAside(waiting, record, ref);
    describeTable(waiting);
  }

  private void describeTable(List<SetAside<T>> waiting) {
    setAside = waiting;
    describedAtNanos = scheduler.nanoTime();
    delivery.refreshTable(described -> mailbox.post(() -> tableDescribed(waiting, described)));
    owner.loadIncreased();
  }

  private void setAside(List<SetAside<T>> waiting, T record, RecordRef ref) {
    ref.ticket().hold();
    waiting.add(new SetAside<>(record, ref));
  }

  private void tableDescribed(List<SetAside<T>> waiting, boolean described) {
    setAside = null;
    if (!described) {
      // The run is ending. The records keep their holds, so nothing is committed past them.
      describedAtNanos = 0;
      return;
    }
    batcher.rebindIfTableChanged();
    ChainAbort abort = null;
    for (SetAside<T> each : waiting) {
      RecordRef ref = each.ref;
      try {
        if (abort == null) {
          add(each.record, ref.ticket(), ref.payloadIndex(), ref.child());
        }
      } catch (ChainAbort e) {
        abort = e;
      }
      if (abort != null) {
        ref.fail(abort, scheduler.nanoTime());
      }
      ref.ticket().release();
    }
    if (abort != null) {
      throw abort;
    }
  }
}
