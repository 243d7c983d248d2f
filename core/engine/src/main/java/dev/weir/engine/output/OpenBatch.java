package dev.weir.engine.output;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.encoded.ForwardingBuilder;
import dev.weir.api.source.Meta;
import dev.weir.binding.Encoder;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.Ticket;
import org.jspecify.annotations.Nullable;

/** The rows that one worker is encoding for one shard. It is reused after each seal. */
final class OpenBatch<T> {
  private static final int MAX_ROWS_UNMEASURED = 1024;
  private static final long NEVER = Long.MAX_VALUE;

  private final Encoder<T, Block> encoder;
  private final BlockBuilder<Block> builder;
  private final ByteBudget budget;
  private final int maxRows;
  private final long maxBytes;
  private final boolean exemptsFirstRow;
  private final long lingerNanos;
  private Provenance provenance = new Provenance();
  private long chargedBytes;
  private long fullAtBytes;
  private int measureAtRows = 1;
  private long dueAtNanos = NEVER;

  /** A sealed block, the records behind its rows, and what the budget has been charged for it. */
  record Contents(Block block, Provenance provenance, long chargedBytes) {}

  /**
   * @param maxBytes may be below the sink's own limit, if the budget is small
   * @param exemptsFirstRow true if the first row does not count against {@code maxBytes}. The error
   *     records of one payload share the original that the first of them has. If that one filled a
   *     batch alone, each of the others would need its own copy.
   */
  OpenBatch(
      Encoder<T, Block> encoder,
      Batching batching,
      long maxBytes,
      boolean exemptsFirstRow,
      ByteBudget budget) {
    this.encoder = encoder;
    this.builder = encoder.builder();
    this.budget = budget;
    this.maxRows = batching.maxRows();
    this.maxBytes = maxBytes;
    this.exemptsFirstRow = exemptsFirstRow;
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
    boolean mayBeFull = builder.estimatedBytes() >= fullAtBytes;
    return (provenance.add(ticket, payload, child) >= measureAtRows || mayBeFull) && measure();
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
    // Measuring visits every column, so the next one waits until half the remaining room is filled.
    long rowsToHalfway = (maxBytes - bytes) / (bytes / rows + 1) / 2;
    measureAtRows =
        Math.min(maxRows, rows + Math.clamp(rowsToHalfway, 1, Math.min(rows, MAX_ROWS_UNMEASURED)));
    return rows >= maxRows || bytes >= maxBytes;
  }

  boolean isEmpty() {
    return provenance.rows() == 0;
  }

  /** When the linger ends. It starts at the first call that finds a row in the batch. */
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
            ? forwarding.seal(row -> messageOf(sealed.recordOf(row)))
            : builder.seal();
    if (block.rowCount() != sealed.rows()) {
      throw Errors.INTERNAL_FAILURE.because(
          "the sink's block does not hold the rows that it was given");
    }
    return new Contents(block, sealed, bytes);
  }

  /** The message whose key and headers a row forwards, or null if it may stem from another. */
  private static @Nullable Meta messageOf(RecordRef ref) {
    return ref.ticket().mixesPayloads() ? null : ref.payload();
  }
}
