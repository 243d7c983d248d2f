package dev.weir.engine.output;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.encoded.ForwardingBuilder;
import dev.weir.binding.Encoder;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.Ticket;

/** The rows that one worker is collecting for one shard. It is reused after each seal. */
final class OpenBatch<T> {
  private static final int MAX_ROWS_UNMEASURED = 1024;
  private static final long NEVER = Long.MAX_VALUE;

  private final Encoder<T, Block> encoder;
  private final BlockBuilder<Block> builder;
  private final ByteBudget budget;
  private final int maxRows;
  private final long maxBytes;
  private final boolean sharesFirstRow;
  private final long lingerNanos;
  private Provenance provenance = new Provenance();
  private long chargedBytes;
  private long fullAtBytes;
  private int measureAtRows = 1;
  private long dueAtNanos = NEVER;

  /** A block, with where its rows came from and what it has been charged. */
  record Contents(Block block, Provenance provenance, long chargedBytes) {}

  /**
   * @param maxBytes may be below the sink's own limit, where the budget is small
   * @param sharesFirstRow whether the first row comes on top of that. Error records share the
   *     original that the first has, and if it filled a batch alone, each would get a copy.
   */
  OpenBatch(
      Encoder<T, Block> encoder,
      Batching batching,
      long maxBytes,
      boolean sharesFirstRow,
      ByteBudget budget) {
    this.sharesFirstRow = sharesFirstRow;
    this.encoder = encoder;
    this.builder = encoder.builder();
    this.budget = budget;
    this.maxRows = batching.maxRows();
    this.maxBytes = maxBytes;
    this.fullAtBytes = maxBytes;
    this.lingerNanos = batching.linger().toNanos();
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
    boolean looksFull = builder.estimatedBytes() >= fullAtBytes;
    return (provenance.add(ticket, payload, child) >= measureAtRows || looksFull) && measure();
  }

  boolean takesTombstones() {
    return builder instanceof ForwardingBuilder<?> forwarding && forwarding.takesTombstones();
  }

  /** Returns whether the batch is full. */
  boolean addTombstone(Origin origin) {
    ((ForwardingBuilder<?>) builder).addTombstone();
    provenance.add(origin.ticket(), origin.payload(), origin.child());
    return provenance.rows() >= measureAtRows && measure();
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
    if (sharesFirstRow && rows == 1) {
      fullAtBytes = maxBytes + allBytes;
    }
    long bytes = allBytes - (fullAtBytes - maxBytes);
    // Measuring visits every column, so it waits until about half the room left has been filled.
    long rowsToHalfway = (maxBytes - bytes) / (bytes / rows + 1) / 2;
    measureAtRows =
        Math.min(maxRows, rows + Math.clamp(rowsToHalfway, 1, Math.min(rows, MAX_ROWS_UNMEASURED)));
    return rows >= maxRows || bytes >= maxBytes;
  }

  boolean isEmpty() {
    return provenance.rows() == 0;
  }

  /** When the rows will have lingered long enough, counted from the first call that finds any. */
  long dueAtNanos(long nowNanos) {
    if (dueAtNanos == NEVER && !isEmpty()) {
      dueAtNanos = nowNanos + lingerNanos;
    }
    return dueAtNanos;
  }

  Contents seal() {
    measure();
    Provenance sealed = provenance;
    long bytes = chargedBytes;
    provenance = new Provenance();
    chargedBytes = 0;
    measureAtRows = 1;
    dueAtNanos = NEVER;
    Block block =
        builder instanceof ForwardingBuilder<Block> forwarding
            ? forwarding.seal(row -> sealed.origin(row).message())
            : builder.seal();
    if (block.rowCount() != sealed.rows()) {
      throw Errors.INTERNAL_FAILURE.because(
          "the sink's block does not hold the rows that it was given");
    }
    return new Contents(block, sealed, bytes);
  }
}
