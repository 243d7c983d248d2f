package dev.weir.engine.delivery;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.engine.plan.ReplaySource;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.retry.RetriedCall;
import dev.weir.engine.run.Resources;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.toolkit.request.ReplySink;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One connected sink. Workers hand it sealed batches, from their own threads; the coordinator steps
 * it.
 */
public final class SinkDelivery {
  private static final long LOOK_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long OUTAGE_LOOK_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long LOOKING = Long.MAX_VALUE;

  private final RunContext run;
  private final Mailbox mailbox;
  private final String name;
  private final Batching batching;
  private final boolean isReply;
  private final CurrentTable table;
  private final List<Shard> shards;
  private final int writesInFlight;
  private final Recovery refreshRecovery;
  private final Silence describing;
  private final Deque<RetriedCall<?>> refreshes = new ArrayDeque<>();
  private long nextLookNanos = LOOK_INTERVAL_NANOS;
  private @Nullable WeirException unreachable;
  private boolean draining;

  private volatile boolean recovering;

  /**
   * Connects, and describes the table. Blocks.
   *
   * @param mailbox the coordinator's
   */
  @SuppressWarnings(
      "unchecked") // A sink is only ever given the blocks that its own table has built.
  public static SinkDelivery connect(
      RunContext run,
      Mailbox mailbox,
      Resources resources,
      String name,
      Sink sink,
      SinkContext context) {
    SinkConnection<Block> connection = null;
    try {
      connection = (SinkConnection<Block>) sink.connect(context);
      if (run.plan().source() instanceof ReplaySource replay) {
        connection = replay.writingTo(name, connection);
      }
      SinkDelivery delivery = new SinkDelivery(run, mailbox, name, sink, connection);
      resources.add(connection);
      return delivery;
    } catch (Throwable e) {
      if (connection != null) {
        Resources.close(connection);
      }
      throw Errors.INTERNAL_FAILURE.wrap(e).with(ErrorField.SINK, name);
    }
  }

  private SinkDelivery(
      RunContext run, Mailbox mailbox, String name, Sink sink, SinkConnection<Block> connection) {
    this.run = run;
    this.mailbox = mailbox;
    this.name = name;
    Batching usual = sink.batching();
    // Time must not decide where a replay's blocks end.
    this.batching =
        run.plan().mode().isReplay()
            ? new Batching(usual.maxRows(), usual.maxBytes(), Duration.ofHours(1))
            : usual;
    this.isReply = sink instanceof ReplySink;
    this.refreshRecovery = new Recovery(run, name);
    this.describing = new Silence(run, name);
    CurrentTable described = new CurrentTable(connection);
    this.table = described;
    this.shards =
        IntStream.range(0, connection.shards().size())
            .mapToObj(index -> new Shard(run, mailbox, name, index, connection, described))
            .toList();
    this.writesInFlight = shards.size() * Shard.writesInFlight(run, connection);
  }

  // For workers

  public String name() {
    return name;
  }

  public Batching batching() {
    return batching;
  }

  /** The same instance for as long as the table does not change. */
  public Table<Block> table() {
    return table.get();
  }

  /** Whether the rows go back to their callers, in place of being submitted. */
  public boolean isReply() {
    return isReply;
  }

  public int shardCount() {
    return shards.size();
  }

  /** How many batches the sink takes at once, over all shards. */
  public int writesInFlight() {
    return writesInFlight;
  }

  public ShardMeter meter(int shard) {
    return shards.get(shard).meter();
  }

  /** Whether a shard is waiting out an outage, during which nothing more should be read. */
  public boolean isRecovering() {
    return recovering;
  }

  public void submit(int shard, SealedBatch batch) {
    mailbox.post(() -> shards.get(shard).enqueue(batch));
  }

  /**
   * Describes the table again.
   *
   * @param onEnd is told, on the coordinator's thread, whether that was done before the run ended
   */
  public void refresh(Consumer<Boolean> onEnd) {
    RetriedCall<Table<Block>> call =
        new RetriedCall<>(
            run,
            mailbox,
            refreshRecovery,
            false,
            table::refresh,
            result -> onEnd.accept(result.isPresent()));
    mailbox.post(() -> refreshes.addLast(call));
  }

  // For the coordinator

  public void step(long nowNanos) {
    shards.forEach(shard -> shard.step(nowNanos));
    recovering = shards.stream().anyMatch(Shard::isRecovering);
    lookAtTableNowAndThen(nowNanos);
    if (refreshes.removeIf(RetriedCall::hasEnded)) {
      describing.end();
    }
    RetriedCall<?> refresh = refreshes.peekFirst();
    if (refresh != null) {
      if (draining) {
        refresh.cancelRetries();
      }
      refresh.step(nowNanos);
    }
    boolean isAsking = refresh != null && refreshRecovery.cause() == null;
    describing.step(isAsking || nextLookNanos == LOOKING, nowNanos);
  }

  /** The run is ending: quick retries go on, but nothing waits for recovery. */
  public void drain() {
    draining = true;
    shards.forEach(Shard::drain);
  }

  /** Whether a batch is waiting to be sent again. */
  public boolean isRetrying() {
    return shards.stream().anyMatch(Shard::isRetrying);
  }

  /** Why the sink cannot be reached, or null. */
  public @Nullable WeirException outage() {
    for (Shard shard : shards) {
      WeirException outage = shard.outage();
      if (outage != null) {
        return outage;
      }
    }
    if (refreshRecovery.cause() != null) {
      return refreshRecovery.cause();
    }
    return unreachable != null ? unreachable : describing.outage();
  }

  /**
   * Some changes, such as a column's new default, make no write fail. Nor does an outage while
   * there is nothing to write.
   */
  private void lookAtTableNowAndThen(long nowNanos) {
    if (nowNanos < nextLookNanos) {
      return;
    }
    nextLookNanos = LOOKING;
    run.scheduler()
        .execute(
            () -> {
              try {
                table.refresh();
                mailbox.post(() -> looked(null));
              } catch (Throwable e) {
                mailbox.post(() -> looked(Errors.INTERNAL_FAILURE.wrap(e)));
              }
            });
  }

  /** A failure stops nothing: if it matters, the next write fails too. */
  private void looked(@Nullable WeirException failure) {
    boolean isOutage = failure != null && failure.failureClass() == FailureClass.RETRYABLE;
    unreachable = failure != null && isOutage ? failure.with(ErrorField.SINK, name) : null;
    nextLookNanos =
        run.scheduler().nanoTime() + (isOutage ? OUTAGE_LOOK_INTERVAL_NANOS : LOOK_INTERVAL_NANOS);
  }
}
