package dev.weir.engine.output;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One worker's side of a sink: it encodes records into batches, which go {@link InFlight} once they
 * are sealed.
 *
 * <p>A record that does not fit may only be ahead of our description of the table. It is set aside,
 * with those that follow it, until the table has been described again.
 */
final class SinkOutput<T> {
  /** How old a description may be and still condemn a value. An unknown field gets a fresh one. */
  private static final long TABLE_TRUST_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Scheduler scheduler;
  private final Mailbox mailbox;
  private final SinkDelivery delivery;
  private final Stage stage;
  private final Owner owner;
  private final Batcher<T> batcher;
  private final Rejections rejections;
  private final InFlight inFlight;
  private final int goodRow;

  private @Nullable List<SetAside<T>> setAside;
  private long describedAtNanos;

  /** What a sink's output needs from the worker's other outputs. */
  interface Owner {
    void sendToError(Stage stage, Origin origin, Object current, WeirException failure);

    /** The sink has sealed a batch or set a record aside, so there may be no room for more. */
    void interruptReading(Stage by);

    /** False if error records may be made now. Otherwise {@code retry} runs when they may. */
    default boolean awaitsRoomForErrors(Runnable retry) {
      return false;
    }

    /** The sink has said its last word on these rows. */
    default void settled(Provenance rows) {}
  }

  private record SetAside<T>(T record, Origin origin) {}

  SinkOutput(
      RunContext run,
      Mailbox mailbox,
      SinkDelivery delivery,
      Shape<T> shape,
      Stage stage,
      ByteBudget budget,
      Owner owner) {
    this.scheduler = run.scheduler();
    this.mailbox = mailbox;
    this.delivery = delivery;
    this.stage = stage;
    this.owner = owner;
    this.goodRow = stage.kind().goodRows();
    this.rejections = new Rejections(scheduler, delivery, stage, owner);
    this.inFlight = new InFlight(run, mailbox, budget, rejections);
    // The open batches of all sinks must fit the budget. A few leave room for payloads and writes.
    int shares = stage.kind() == StageKind.SINK ? Math.max(4, run.plan().routes().size()) : 4;
    this.batcher =
        new Batcher<>(
            delivery,
            shape,
            budget,
            budget.limitBytes() / shares,
            stage.kind() == StageKind.ERROR_DESTINATION && run.plan().errors().sharesOriginals(),
            inFlight);
  }

  void add(T record, Ticket ticket, int payload, int child) {
    if (setAside != null) {
      setAside(setAside, record, new Origin(ticket, payload, child));
      return;
    }
    try {
      int full = batcher.add(record, ticket, payload, child);
      if (full >= 0) {
        batcher.seal(full);
      }
      ticket.countRows(payload, goodRow);
    } catch (WeirException e) {
      misfit(record, new Origin(ticket, payload, child), e);
    } catch (Throwable e) {
      throw stage.bug(e);
    }
  }

  /** It overtakes no record: while any is set aside, no further payload is taken in hand. */
  void truncate(String target, Origin origin) {
    batcher.truncate(target, origin);
  }

  /** Returns false if the sink takes none. Like a truncate, it overtakes no record. */
  boolean addTombstone(Origin origin) {
    boolean taken = batcher.addTombstone(origin);
    origin.ticket().countRows(origin.payload(), taken ? goodRow : 0);
    return taken;
  }

  /** As {@link Outputs#admit}. */
  boolean admit(Type.Struct rows, long seenAtNanos) {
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

  /** Seals what is due, and returns when the next batch is. */
  long step(long nowNanos) {
    batcher.followTable();
    return batcher.sealDue(nowNanos, inFlight.isBacklogged());
  }

  void sealAll() {
    batcher.sealAll();
  }

  /** Rows that come while all writes are taken gather, and go together when one is free. */
  void sealIfIdle() {
    if (inFlight.hasFreeWrite()) {
      batcher.sealAll();
    }
  }

  boolean hasInFlight() {
    return !inFlight.isEmpty();
  }

  boolean isWellSupplied() {
    return inFlight.isAmple();
  }

  boolean isAwaitingTable() {
    return setAside != null;
  }

  boolean isRecovering() {
    return delivery.isRecovering();
  }

  Stage stage() {
    return stage;
  }

  /** Applies the sink's policy to a record that cannot become a row of it. */
  void reject(Origin origin, Object current, WeirException failure) {
    rejections.reject(0, origin, current, failure);
  }

  private void misfit(T record, Origin origin, WeirException failure) {
    long trustNanos = failure.descriptor().equals(Errors.FIELD_UNKNOWN) ? 0 : TABLE_TRUST_NANOS;
    boolean tableIsFresh = describedAtNanos + trustNanos >= origin.ticket().polledAtNanos();
    if (tableIsFresh || failure.failureClass() != FailureClass.RECORD) {
      reject(origin, record, failure);
      return;
    }
    List<SetAside<T>> waiting = new ArrayList<>();
    setAside(waiting, record, origin);
    describeTable(waiting);
  }

  private void describeTable(List<SetAside<T>> waiting) {
    setAside = waiting;
    describedAtNanos = scheduler.nanoTime();
    delivery.refresh(described -> mailbox.post(() -> tableDescribed(waiting, described)));
    owner.interruptReading(stage);
  }

  private void setAside(List<SetAside<T>> waiting, T record, Origin origin) {
    origin.ticket().hold();
    waiting.add(new SetAside<>(record, origin));
  }

  private void tableDescribed(List<SetAside<T>> waiting, boolean described) {
    setAside = null;
    if (!described) {
      // The run is ending. The records keep their tickets, so nothing is committed past them.
      describedAtNanos = 0;
      return;
    }
    batcher.followTable();
    Halt halt = null;
    for (SetAside<T> each : waiting) {
      Origin origin = each.origin;
      try {
        if (halt != null) {
          throw halt;
        }
        add(each.record, origin.ticket(), origin.payload(), origin.child());
      } catch (Halt e) {
        halt = rejections.stall(origin, e);
      }
      origin.ticket().release();
    }
    if (halt != null) {
      throw halt;
    }
  }
}
