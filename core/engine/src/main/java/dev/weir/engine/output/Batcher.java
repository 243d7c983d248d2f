package dev.weir.engine.output;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.TruncatableBuilder;
import dev.weir.api.sink.encoded.ForwardingBuilder;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Encoder;
import dev.weir.binding.Shape;
import dev.weir.binding.fused.FusedSink;
import dev.weir.binding.fused.Tally;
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

  private static final int MAX_ROWS_UNMEASURED = 1024;

  /** A payload of fused code stays in one batch, which may so miss its limits by this part. */
  private static final int FUSED_SLACK_DIVISOR = 8;

  private static final long NEVER = Long.MAX_VALUE;

  private final SinkDelivery delivery;
  private final Shape<T> shape;
  private final ByteBudget budget;
  private final long maxOpenBytes;
  private final Batching batching;

  /**
   * True if a batch's first row does not count against its size. The error records of one payload
   * share the original that the first of them has. If that one filled a batch alone, each of the
   * others would need its own copy.
   */
  private final boolean exemptsFirstRow;

  private final InFlightBatches inFlight;
  private Table<Block> table;

  /** One batch for each shard if the table has a shard key, and otherwise one for all in turn. */
  private OpenBatch[] batches;

  private @Nullable ToIntFunction<T> shardOf;
  private int lastShard = -1;
  private @Nullable FusedSink fusedSink;

  Batcher(Plan<?, ?> plan, SinkOutput<T> output, Shape<T> shape, ByteBudget budget) {
    boolean takesErrors = output.stage.kind() == StageKind.ERROR_DESTINATION;
    this.delivery = output.delivery;
    this.inFlight = output.inFlight;
    this.batching = delivery.connected.batching();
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

  boolean isSharded() {
    return shardOf != null;
  }

  @Nullable FusedSink fusedSink() {
    return fusedSink;
  }

  void beginFused(Tally tally, int expectedRows) {
    OpenBatch batch = batches[0];
    int maxRows = batching.maxRows();
    if (maxRows - batch.provenance.rows() < Math.min(expectedRows, maxRows / FUSED_SLACK_DIVISOR)) {
      seal(0);
    }
    tally.begin(
        maxRows - batch.provenance.rows(), batch.maxBytes + batch.maxBytes / FUSED_SLACK_DIVISOR);
  }

  void commitFused(Tally tally, Ticket ticket, int payload) {
    OpenBatch batch = batches[0];
    for (int row = 0; row < tally.rows(); row++) {
      batch.provenance.add(ticket, payload, tally.childOf(row));
    }
    if (batch.isFull()) {
      seal(0);
    }
  }

  void rollBackFused() {
    requireNonNull(fusedSink).builder().truncate(batches[0].provenance.rows());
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
      inFlight.send(shard, table, command, provenance, 0);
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
      OpenBatch batch = batches[i];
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
    batches[index].seal(shard);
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
      OpenBatch[] bound =
          (OpenBatch[]) new Batcher<?>.OpenBatch[key == null ? 1 : delivery.shardCount()];
      long maxBytes = Math.min(batching.maxBytes(), maxOpenBytes / bound.length);
      Supplier<Encoder<T, Block>> encoders = Binder.encoders(shape, current);
      Arrays.setAll(bound, _ -> new OpenBatch(encoders.get(), maxBytes));
      shardOf = key == null ? null : shardFunction(current, key);
      batches = bound;
      table = current;
      fusedSink =
          key == null
                  && shape.type() == Row.class
                  && bound[0].builder instanceof TruncatableBuilder<?> builder
              ? new FusedSink(current, builder)
              : null;
    } catch (WeirException e) {
      throw e.with(ErrorField.SINK, delivery.connected.name());
    }
  }

  private ToIntFunction<T> shardFunction(Table<Block> current, Table.ShardKey key) {
    Function<T, Row> keyOf = Binder.keyReader(shape, current, key.columns());
    return record -> key.shardOf(keyOf.apply(record));
  }

  /** The message whose key and headers a row forwards, or null if it may stem from another. */
  private static @Nullable Meta messageOf(RecordRef ref) {
    return ref.ticket().mixesPayloads ? null : ref.payload();
  }

  /** The rows that are being encoded for one shard. It is reused after each seal. */
  private final class OpenBatch {

    private final Encoder<T, Block> encoder;
    private final BlockBuilder<Block> builder;
    private final long maxBytes;
    private Provenance provenance = new Provenance();
    private long chargedBytes;
    private long fullAtBytes;
    private int measureAtRows = 1;
    private long dueAtNanos = NEVER;

    OpenBatch(Encoder<T, Block> encoder, long maxBytes) {
      this.encoder = encoder;
      this.builder = encoder.builder();
      this.maxBytes = maxBytes;
      this.fullAtBytes = maxBytes;
    }

    /** Adds a row whole or, if it throws, not at all. Returns whether the batch is full. */
    boolean add(T record, Ticket ticket, int payload, int child) {
      try {
        encoder.encode(record);
      } catch (Throwable e) {
        builder.discardRow();
        throw e;
      }
      builder.endRow();
      provenance.add(ticket, payload, child);
      return isFull();
    }

    /** Measures the batch only if enough has been added since the last time. */
    boolean isFull() {
      return (provenance.rows() >= measureAtRows || builder.estimatedBytes() >= fullAtBytes)
          && measure();
    }

    boolean takesTombstones() {
      return builder instanceof ForwardingBuilder<?> forwarding && forwarding.takesTombstones();
    }

    /** Returns whether the batch is full. */
    boolean addTombstone(RecordRef ref) {
      ((ForwardingBuilder<?>) builder).addTombstone();
      return provenance.add(ref.ticket(), ref.payloadIndex(), ref.child()) >= measureAtRows
          && measure();
    }

    /** Charges the budget for the rows so far, and returns whether the batch is full. */
    boolean measure() {
      int rows = provenance.rows();
      if (rows == 0) {
        return false;
      }
      long allBytes = builder.sizeBytes() + provenance.sizeBytes();
      budget.charge(allBytes - chargedBytes);
      chargedBytes = allBytes;
      if (exemptsFirstRow && rows == 1) {
        fullAtBytes = maxBytes + allBytes;
      }
      long bytes = allBytes - (fullAtBytes - maxBytes);
      // Measuring visits every column, so the next one waits until half the remaining room is
      // filled.
      long rowsToHalfway = (maxBytes - bytes) / (bytes / rows + 1) / 2;
      measureAtRows =
          Math.min(
              batching.maxRows(),
              rows + Math.clamp(rowsToHalfway, 1, Math.min(rows, MAX_ROWS_UNMEASURED)));
      return rows >= batching.maxRows() || bytes >= maxBytes;
    }

    boolean isEmpty() {
      return provenance.rows() == 0;
    }

    /** When the linger ends. It starts at the first call that finds a row in the batch. */
    long dueAtNanos(long nowNanos) {
      if (dueAtNanos == NEVER && !isEmpty()) {
        dueAtNanos = nowNanos + batching.linger().toNanos();
      }
      return dueAtNanos;
    }

    void seal(int shard) {
      measure();
      Provenance sealed = provenance;
      long bytes = chargedBytes;
      provenance = new Provenance();
      chargedBytes = 0;
      measureAtRows = 1;
      dueAtNanos = NEVER;
      Block block =
          builder instanceof ForwardingBuilder<Block> forwarding
              ? forwarding.seal(row -> messageOf(sealed.recordOf(row)))
              : builder.seal();
      if (block.rowCount() != sealed.rows()) {
        throw Errors.INTERNAL_FAILURE.because(
            "the sink's block does not hold the rows that it was given");
      }
      inFlight.send(shard, table, block, sealed, bytes);
    }
  }
}
