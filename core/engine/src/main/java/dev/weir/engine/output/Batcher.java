package dev.weir.engine.output;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Encoder;
import dev.weir.binding.Shape;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.delivery.Truncation;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One worker's open batches for one sink, bound to the sink's table as it last saw it. */
final class Batcher<T> {
  /** A worker that waits in its source does not hear that a write has ended. */
  private static final long BACKLOG_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final SinkDelivery delivery;
  private final Shape<T> shape;
  private final ByteBudget budget;
  private final long maxOpenBytes;
  private final boolean sharesFirstRow;
  private final Shipper shipper;
  private Binding<T> binding;
  private int lastShard = -1;

  /** Takes over what is sealed. */
  interface Shipper {
    void ship(int shard, Table<Block> table, OpenBatch.Contents contents);
  }

  /** There is a batch for each shard if rows are placed by key, and otherwise just one. */
  private record Binding<T>(
      Table<Block> table,
      List<OpenBatch<T>> batches,
      OpenBatch<T> first,
      @Nullable ToIntFunction<T> shardOf) {}

  /**
   * @param maxOpenBytes this sink's share of the budget for its open batches
   * @param sharesFirstRow see {@link OpenBatch}
   */
  Batcher(
      SinkDelivery delivery,
      Shape<T> shape,
      ByteBudget budget,
      long maxOpenBytes,
      boolean sharesFirstRow,
      Shipper shipper) {
    this.sharesFirstRow = sharesFirstRow;
    this.delivery = delivery;
    this.shape = shape;
    this.budget = budget;
    this.maxOpenBytes = maxOpenBytes;
    this.shipper = shipper;
    this.binding = bind();
  }

  /**
   * Adds a row whole or, if it throws, not at all. Returns the index of a batch that is now full,
   * or -1.
   */
  int add(T record, Ticket ticket, int payload, int child) {
    ToIntFunction<T> shardOf = binding.shardOf;
    int index = shardOf == null ? 0 : shardOf.applyAsInt(record);
    OpenBatch<T> batch = index == 0 ? binding.first : binding.batches.get(index);
    return batch.add(record, ticket, payload, child) ? index : -1;
  }

  /**
   * Seals the batches that are full or have lingered, and returns when the next is due. While the
   * sink is backlogged they linger on: a batch for each linger would queue without end before a
   * sink whose writes take longer than that.
   */
  long sealDue(long nowNanos, boolean isBacklogged) {
    long nextDueNanos = Long.MAX_VALUE;
    for (int i = 0; i < binding.batches.size(); i++) {
      OpenBatch<T> batch = binding.batches.get(i);
      if (batch.measure() || (!isBacklogged && nowNanos >= batch.dueAtNanos(nowNanos))) {
        seal(i);
      }
      nextDueNanos = Math.min(nextDueNanos, batch.dueAtNanos(nowNanos));
    }
    return isBacklogged ? Math.max(nextDueNanos, nowNanos + BACKLOG_LOOK_NANOS) : nextDueNanos;
  }

  void sealAll() {
    for (int i = 0; i < binding.batches.size(); i++) {
      if (!binding.batches.get(i).isEmpty()) {
        seal(i);
      }
    }
  }

  void seal(int index) {
    int shard = index;
    if (binding.shardOf == null) {
      lastShard = (lastShard + 1) % delivery.shardCount();
      shard = lastShard;
    }
    shipper.ship(shard, binding.table, binding.batches.get(index).seal());
  }

  /** Adds a tombstone behind the rows so far. Returns false if the sink takes none. */
  boolean addTombstone(Origin origin) {
    boolean takes = binding.shardOf == null && binding.first.takesTombstones();
    if (takes && binding.first.addTombstone(origin)) {
      seal(0);
    }
    return takes;
  }

  /** Sends a truncate to every shard, behind the rows so far. */
  void truncate(String target, Origin origin) {
    sealAll();
    for (int shard = 0; shard < delivery.shardCount(); shard++) {
      Provenance provenance = new Provenance();
      provenance.add(origin.ticket(), origin.payload(), origin.child());
      shipper.ship(
          shard, binding.table, new OpenBatch.Contents(new Truncation(target), provenance, 0));
    }
  }

  /** Binds to the table anew if it has changed. */
  @SuppressWarnings("ReferenceEquality") // The instance changes only when the table does.
  void followTable() {
    if (delivery.table() != binding.table) {
      sealAll();
      binding = bind();
    }
  }

  private Binding<T> bind() {
    try {
      Table<Block> table = delivery.table();
      Table.ShardKey key = delivery.shardCount() == 1 ? null : table.shardKey();
      int count = key == null ? 1 : delivery.shardCount();
      long maxBytes = Math.min(delivery.batching().maxBytes(), maxOpenBytes / count);
      Supplier<Encoder<T, Block>> encoders = Binder.encoders(shape, table);
      List<OpenBatch<T>> batches =
          Stream.generate(
                  () ->
                      new OpenBatch<>(
                          encoders.get(), delivery.batching(), maxBytes, sharesFirstRow, budget))
              .limit(count)
              .toList();
      if (key == null) {
        return new Binding<>(table, batches, batches.getFirst(), null);
      }
      Function<T, Row> keyOf = Binder.keyReader(shape, table, key.columns());
      return new Binding<>(
          table, batches, batches.getFirst(), record -> key.shardOf(keyOf.apply(record)));
    } catch (WeirException e) {
      throw e.with(ErrorField.SINK, delivery.name());
    }
  }
}
