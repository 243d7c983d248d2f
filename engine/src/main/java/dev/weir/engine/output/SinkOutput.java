package dev.weir.engine.output;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.api.source.Lane;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.delivery.SealedBatch;
import dev.weir.engine.delivery.Settlement;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One worker's side of a sink: it encodes records, applies the sink's policy to those that do not
 * fit or are rejected, and releases their tickets once they are delivered.
 *
 * <p>A record that does not fit may only be ahead of our description of the table. It is set aside,
 * with those that follow it, until the table has been described again.
 */
final class SinkOutput<T> {
  /** How old a description may be and still condemn a value. An unknown field gets a fresh one. */
  private static final long TABLE_TRUST_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final long AMPLE_BYTES = 32 << 20;

  private final Scheduler scheduler;
  private final Mailbox mailbox;
  private final SinkDelivery delivery;
  private final Stage stage;
  private final ByteBudget budget;
  private final Owner owner;
  private final Batcher<T> batcher;
  private final LongConsumer latency;

  /** 1 for a sink; 0 for the error destination, whose rows are not a payload's good ones. */
  private final int goodRow;

  private @Nullable List<SetAside<T>> setAside;
  private long describedAtNanos;
  private int inFlight;
  private long inFlightBytes;

  /** Why the run is ending over this sink's rejections. The coordinator reads it. */
  private volatile @Nullable WeirException calledOff;

  /** What a sink's output needs from the worker's other outputs. */
  interface Owner {
    void sendToError(Stage stage, Origin origin, Object current, WeirException failure);

    /** The sink has sealed a batch or set a record aside, so there may be no room for more. */
    void interruptReading(Stage by);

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
    this.budget = budget;
    this.owner = owner;
    this.goodRow = stage.kind() == StageKind.SINK ? 1 : 0;
    this.batcher = new Batcher<>(delivery, shape, budget, this::ship);
    this.latency =
        run.metrics()
            .timer(
                "etl_sink_latency_seconds",
                "From polling a batch's oldest payload to the batch's delivery",
                Map.of("stage", stage.name()));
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
    return batcher.sealDue(nowNanos);
  }

  void sealAll() {
    batcher.sealAll();
  }

  /** Rows that come while all writes are taken gather, and go together when one is free. */
  void sealIfIdle() {
    if (inFlight < delivery.writesAtOnce()) {
      batcher.sealAll();
    }
  }

  boolean hasInFlight() {
    return inFlight > 0;
  }

  /**
   * Whether a batch waits behind each write that the sink can have under way. Reading further ahead
   * would not make it faster, and would only give the garbage collector more to copy.
   */
  boolean isWellSupplied() {
    return inFlightBytes >= AMPLE_BYTES && inFlight / 2 >= delivery.writesInFlight();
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

  private void misfit(T record, Origin origin, WeirException failure) {
    long trustNanos = failure.descriptor().equals(Errors.FIELD_UNKNOWN) ? 0 : TABLE_TRUST_NANOS;
    boolean tableIsFresh = describedAtNanos + trustNanos >= origin.ticket().polledAtNanos();
    if (tableIsFresh || failure.failureClass() != FailureClass.RECORD) {
      reject(0, origin, record, failure);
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
        halt = stall(origin, e);
      }
      origin.ticket().release();
    }
    if (halt != null) {
      throw halt;
    }
  }

  /** Stalls the lane before a record that will not be delivered. */
  private Halt stall(Origin origin, Halt halt) {
    WeirException failure = Halt.locate(halt, origin.ticket().payload(origin.payload()));
    origin.ticket().failAt(origin.payload(), failure, scheduler.nanoTime());
    return halt;
  }

  void reject(int shard, Origin origin, Object current, WeirException failure) {
    delivery.meter(shard).countError(failure.failureClass());
    origin.ticket().receipt().fault(origin.payload(), origin.payload() + 1);
    if (stage.reject(failure.with(ErrorField.SINK, stage.name()))) {
      owner.sendToError(stage, origin, current, failure);
    }
  }

  private void ship(int shard, Table<Block> table, OpenBatch.Contents contents) {
    inFlight++;
    Provenance provenance = contents.provenance();
    long bytes = contents.chargedBytes();
    inFlightBytes += bytes;
    Consumer<Settlement> onSettled =
        settlement -> mailbox.post(() -> settled(shard, provenance, bytes, settlement));
    if (delivery.isReply()) {
      onSettled.accept(Callers.hand(contents.block(), provenance));
    } else {
      delivery.submit(
          shard,
          new SealedBatch(
              table, contents.block(), provenance::withdrawnRows, () -> calledOff, onSettled));
    }
    owner.interruptReading(stage);
  }

  private void settled(int shard, Provenance provenance, long bytes, Settlement settlement) {
    long nowNanos = scheduler.nanoTime();
    Halt halt = null;
    switch (settlement) {
      case Settlement.Searching(var rejections) -> {
        searching(shard, provenance, rejections);
        return;
      }
      case Settlement.Abandoned(WeirException cause) -> provenance.fail(cause, nowNanos);
      case Settlement.Delivered(int written, var rejections) -> {
        stage.countPassed(written);
        latency.accept(nowNanos - provenance.firstPolledAtNanos());
        halt = rejectAll(shard, provenance, rejections);
      }
      case Settlement.CalledOff(int written, var rejections, var left, var cause) -> {
        stage.countPassed(written);
        halt = rejectAll(shard, provenance, rejections);
        provenance.fail(left, cause, nowNanos);
      }
    }
    inFlight--;
    inFlightBytes -= bytes;
    budget.refund(bytes);
    owner.settled(provenance);
    provenance.release();
    if (halt != null) {
      throw halt;
    }
  }

  /** Ends the run, and the search, if the rows that are rejected so far are enough for that. */
  private void searching(int shard, Provenance provenance, List<Settlement.Rejection> rejections) {
    Halt halt = rejectAll(shard, provenance, rejections);
    if (halt != null) {
      throw halt;
    }
    Set<Lane> checked = new HashSet<>();
    for (Settlement.Rejection rejection : rejections) {
      Ticket ticket = provenance.origin(rejection.row()).ticket();
      WeirException exceeded = checked.add(ticket.lane()) ? ticket.checkLaneSoFar() : null;
      if (exceeded != null) {
        calledOff = exceeded;
        throw exceeded;
      }
    }
  }

  /** Deals with every rejected row, and returns the first halt that any of them has caused. */
  private @Nullable Halt rejectAll(
      int shard, Provenance provenance, List<Settlement.Rejection> rejections) {
    Halt first = null;
    for (Settlement.Rejection rejection : rejections) {
      Origin origin = provenance.origin(rejection.row());
      origin.ticket().countRows(origin.payload(), -goodRow);
      try {
        reject(shard, origin, rejection.value(), rejection.cause());
      } catch (Halt halt) {
        first = Objects.requireNonNullElse(first, stall(origin, halt));
        WeirException failure = Halt.failureOf(halt);
        boolean runGoesOn = origin.ticket().caller() != null && Ticket.failsRequestAlone(failure);
        calledOff = runGoesOn ? calledOff : Halt.failureOf(first);
      }
    }
    return first;
  }
}
