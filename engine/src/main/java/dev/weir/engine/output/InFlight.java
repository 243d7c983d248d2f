package dev.weir.engine.output;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.api.source.Lane;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.delivery.SealedBatch;
import dev.weir.engine.delivery.Settlement;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The batches that one worker has sealed for a sink, until it has answered for them. Their tickets
 * are then released, after the rejected rows have been dealt with.
 */
final class InFlight implements Batcher.Shipper {
  private static final long AMPLE_BYTES = 32 << 20;

  private final Scheduler scheduler;
  private final Mailbox mailbox;
  private final ByteBudget budget;
  private final Rejections policy;
  private final SinkDelivery delivery;
  private final Stage stage;
  private final SinkOutput.Owner owner;
  private final LongConsumer latency;
  private final boolean isReplay;

  private int batches;
  private long chargedBytes;

  /** Why the run is ending over this sink's rejections. The coordinator reads it. */
  private volatile @Nullable WeirException calledOff;

  InFlight(RunContext run, Mailbox mailbox, ByteBudget budget, Rejections policy) {
    this.scheduler = run.scheduler();
    this.mailbox = mailbox;
    this.budget = budget;
    this.policy = policy;
    this.isReplay = run.plan().mode().isReplay();
    this.delivery = policy.delivery();
    this.stage = policy.stage();
    this.owner = policy.owner();
    this.latency =
        run.metrics()
            .timer(
                "etl_sink_latency_seconds",
                "From polling a batch's oldest payload to the batch's delivery",
                Map.of("stage", stage.name()));
  }

  boolean isEmpty() {
    return batches == 0;
  }

  /** Whether another write could start at once. */
  boolean hasFreeWrite() {
    return batches < delivery.writesInFlight();
  }

  /** Whether a batch waits behind each write that the sink can have under way. */
  boolean isBacklogged() {
    return batches / 2 >= delivery.writesInFlight();
  }

  /**
   * Whether reading further ahead would not make the sink faster, and would only give the garbage
   * collector more to copy.
   */
  boolean isAmple() {
    return chargedBytes >= AMPLE_BYTES && isBacklogged();
  }

  @Override
  public void ship(int shard, Table<Block> table, OpenBatch.Contents contents) {
    batches++;
    Provenance provenance = contents.provenance();
    for (int row = 0; isReplay && row < provenance.rows(); row++) {
      provenance.origin(row).countForReplay(stage, 1);
    }
    long bytes = contents.chargedBytes();
    chargedBytes += bytes;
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
    batches--;
    chargedBytes -= bytes;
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
      origin.ticket().countRows(origin.payload(), -stage.kind().goodRows());
      origin.countForReplay(stage, -1);
      try {
        policy.reject(shard, origin, rejection.value(), rejection.cause());
      } catch (Halt halt) {
        first = Objects.requireNonNullElse(first, policy.stall(origin, halt));
        WeirException failure = Halt.failureOf(halt);
        boolean runGoesOn = origin.ticket().caller() != null && Ticket.failsRequestAlone(failure);
        calledOff = runGoesOn ? calledOff : Halt.failureOf(first);
      }
    }
    return first;
  }
}
