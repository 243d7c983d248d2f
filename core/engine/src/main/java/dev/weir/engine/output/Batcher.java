package dev.weir.engine.output;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Encoder;
import dev.weir.binding.Shape;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.delivery.CommandBlock;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.plan.Plan;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One worker's open batches for one sink, with encoders for the sink's table as it last saw it. */
final class Batcher<T> {
  /** A worker that is blocked in a poll cannot hear that a write has ended, so it checks often. */
  private static final long BACKLOG_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final SinkDelivery delivery;
  private final Shape<T> shape;
  private final ByteBudget budget;
  private final long maxOpenBytes;
  private final boolean exemptsFirstRow;
  private final InFlightBatches inFlight;
  private Table<Block> table;

  /** One batch for each shard if the table has a shard key, and otherwise one for all in turn. */
  private OpenBatch<T>[] batches;

  private @Nullable ToIntFunction<T> shardOf;
  private int lastShard = -1;

  Batcher(Plan<?, ?> plan, SinkOutput<T> output, Shape<T> shape, ByteBudget budget) {
    boolean takesErrors = output.stage.kind() == StageKind.ERROR_DESTINATION;
    this.delivery = output.delivery;
    this.inFlight = output.inFlight;
    this.shape = shape;
    this.budget = budget;
    // The open batches of all sinks must fit the budget. With fewer than four sinks, the rest is
    // left for payloads and for batches in flight.
    this.maxOpenBytes = budget.limitBytes() / (takesErrors ? 4 : Math.max(4, plan.routes().size()));
    this.exemptsFirstRow = takesErrors && plan.errors().sharesOriginals();
    bind();
  }

  /** Adds a row, and seals its batch if that is now full. A row that does not fit is left out. */
  void add(T record, Ticket ticket, int payload, int child) {
    int index = shardOf == null ? 0 : shardOf.applyAsInt(record);
    if (batches[index].add(record, ticket, payload, child)) {
      seal(index);
    }
  }

  /** Adds a tombstone after the rows so far. Returns false if the sink takes none. */
  boolean addTombstone(RecordRef ref) {
    boolean takes = shardOf == null && batches[0].takesTombstones();
    if (takes && batches[0].addTombstone(ref)) {
      seal(0);
    }
    return takes;
  }

  void broadcast(CommandBlock command, RecordRef ref) {
    sealAll();
    for (int shard = 0; shard < delivery.shardCount(); shard++) {
      Provenance provenance = new Provenance();
      provenance.add(ref.ticket(), ref.payloadIndex(), ref.child());
      inFlight.send(shard, table, new OpenBatch.Contents(command, provenance, 0));
    }
  }

  /**
   * Seals the batches that are full or have lingered long enough, and returns when the next is due.
   * While the sink is backlogged, batches linger on: if its writes take longer than the linger, a
   * batch for each linger would make its queue grow without end.
   */
  long sealDue(long nowNanos) {
    rebindIfTableChanged();
    boolean isBacklogged = inFlight.isBacklogged();
    long nextDueNanos = Long.MAX_VALUE;
    for (int i = 0; i < batches.length; i++) {
      OpenBatch<T> batch = batches[i];
      if (batch.measure() || (!isBacklogged && nowNanos >= batch.dueAtNanos(nowNanos))) {
        seal(i);
      }
      nextDueNanos = Math.min(nextDueNanos, batch.dueAtNanos(nowNanos));
    }
    return isBacklogged ? Math.max(nextDueNanos, nowNanos + BACKLOG_CHECK_NANOS) : nextDueNanos;
  }

  void sealAll() {
    for (int i = 0; i < batches.length; i++) {
      if (!batches[i].isEmpty()) {
        seal(i);
      }
    }
  }

  private void seal(int index) {
    int shard = index;
    if (shardOf == null) {
      lastShard = (lastShard + 1) % delivery.shardCount();
      shard = lastShard;
    }
    inFlight.send(shard, table, batches[index].seal());
  }

  @SuppressWarnings("ReferenceEquality") // The instance changes only when the table does.
  void rebindIfTableChanged() {
    if (delivery.table() != table) {
      sealAll();
      bind();
    }
  }

  /** Generates the encoders for the current table. If that fails, the old binding stays. */
  @SuppressWarnings("unchecked") // The array holds only batches of T.
  private void bind() {
    try {
      Table<Block> current = delivery.table();
      Table.ShardKey key = delivery.shardCount() == 1 ? null : current.shardKey();
      OpenBatch<?>[] bound = new OpenBatch<?>[key == null ? 1 : delivery.shardCount()];
      Batching batching = delivery.connected.batching();
      long maxBytes = Math.min(batching.maxBytes(), maxOpenBytes / bound.length);
      Supplier<Encoder<T, Block>> encoders = Binder.encoders(shape, current);
      Arrays.setAll(
          bound, _ -> new OpenBatch<>(encoders.get(), batching, maxBytes, exemptsFirstRow, budget));
      shardOf = key == null ? null : shardFunction(current, key);
      batches = (OpenBatch<T>[]) bound;
      table = current;
    } catch (WeirException e) {
      throw e.with(ErrorField.SINK, delivery.connected.name());
    }
  }

  private ToIntFunction<T> shardFunction(Table<Block> current, Table.ShardKey key) {
    Function<T, Row> keyOf = Binder.keyReader(shape, current, key.columns());
    return record -> key.shardOf(keyOf.apply(record));
  }
}
