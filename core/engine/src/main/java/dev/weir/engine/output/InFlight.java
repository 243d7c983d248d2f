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
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The batches that one worker has sealed for a sink, until it has answered for them. Their tickets
 * are then released, after the rejected rows have been dealt with.
 */
final class InFlight implements Batcher.Shipper {
  private static final long AMPLE_BYTES = 32 << 20;
  private static final int REJECTIONS_AT_ONCE = 256;

  /** With more rejected rows than this waiting for the error destination, no batch is sent. */
  private static final int MAX_REJECTIONS_LEFT = 10_000;

  private final Scheduler scheduler;
  private final Mailbox mailbox;
  private final ByteBudget budget;
  private final Rejections policy;
  private final SinkDelivery delivery;
  private final Stage stage;
  private final SinkOutput.Owner owner;
  private final LongConsumer latency;
  private final boolean isReplay;

  private final Deque<Answer> answers = new ArrayDeque<>();

  /**
   * Rejected rows that the worker has yet to deal with. The coordinator adds to it and reads it.
   */
  private final AtomicInteger rejectionsLeft = new AtomicInteger();

  /** How many rejections of the oldest answer have been dealt with. */
  private int taken;

  private int batches;
  private long chargedBytes;

  /** Why the run is ending over this sink's rejections. The coordinator reads it. */
  private volatile @Nullable WeirException calledOff;

  private record Answer(int shard, Provenance provenance, long bytes, Settlement settlement) {}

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
        settlement -> {
          rejectionsLeft.addAndGet(settlement.rejections().size());
          mailbox.post(
              () -> {
                answers.addLast(new Answer(shard, provenance, bytes, settlement));
                takeAnswer();
              });
        };
    if (delivery.isReply()) {
      onSettled.accept(Callers.hand(contents.block(), provenance));
    } else {
      delivery.submit(
          shard,
          new SealedBatch(
              table,
              contents.block(),
              provenance::withdrawnRows,
              () -> calledOff,
              () -> rejectionsLeft.get() > MAX_REJECTIONS_LEFT,
              onSettled));
    }
    owner.interruptReading(stage);
  }

  /**
   * Takes the next few rejections of the oldest answer, and ends its batch after the last. A batch
   * may be rejected whole, and its error records may take many times its size.
   */
  private void takeAnswer() {
    Answer answer = answers.peekFirst();
    if (answer == null) {
      return;
    }
    List<Settlement.Rejection> all = answer.settlement.rejections();
    if (!all.isEmpty()
        && stage.kind() == StageKind.SINK
        && owner.awaitsRoomForErrors(this::takeAnswer)) {
      return;
    }
    List<Settlement.Rejection> some =
        all.subList(taken, Math.min(all.size(), taken + REJECTIONS_AT_ONCE));
    taken += some.size();
    rejectionsLeft.addAndGet(-some.size());
    boolean isLast = taken == all.size();
    if (isLast) {
      answers.removeFirst();
      taken = 0;
    }
    if (!answers.isEmpty()) {
      mailbox.post(this::takeAnswer);
    }
    Halt halt = rejectAll(answer.shard, answer.provenance, some);
    boolean isSearching = answer.settlement instanceof Settlement.Searching;
    if (isLast && !isSearching) {
      end(answer);
    }
    if (halt != null) {
      throw halt;
    }
    if (isSearching) {
      checkErrorLimit(answer.provenance, some);
    }
  }

  private void end(Answer answer) {
    long nowNanos = scheduler.nanoTime();
    Provenance provenance = answer.provenance;
    switch (answer.settlement) {
      case Settlement.Searching _ -> throw new IllegalArgumentException("More is to come");
      case Settlement.Abandoned(WeirException cause) -> provenance.fail(cause, nowNanos);
      case Settlement.Delivered(int written, var _) -> {
        stage.countPassed(written);
        latency.accept(nowNanos - provenance.firstPolledAtNanos());
      }
      case Settlement.CalledOff(int written, var _, var left, var cause) -> {
        stage.countPassed(written);
        provenance.fail(left, cause, nowNanos);
      }
    }
    batches--;
    chargedBytes -= answer.bytes;
    budget.refund(answer.bytes);
    owner.settled(provenance);
    provenance.release();
  }

  /** Ends the run, and the search, if the rows that are rejected so far are enough for that. */
  private void checkErrorLimit(Provenance provenance, List<Settlement.Rejection> rejections) {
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
