package dev.weir.api.sink;

import dev.weir.api.type.Row;

/**
 * Collects rows into blocks, on one worker thread; never blocks. For each row the engine calls the
 * writers, and then {@link #endRow()} or, if any of them threw, {@link #discardRow()}.
 */
public interface BlockBuilder<B extends Block> {
  /**
   * The writer of a whole row: a {@link Write.Fields} for the used columns, or a {@link
   * Write.OfObject} that takes a {@link Row}. The engine may call this again for a {@link
   * TruncatableBuilder}, and keeps using each writer after each {@link #seal()}.
   */
  Write writer();

  void endRow();

  /** Undoes whatever has been written since the last complete row. */
  void discardRow();

  /** Roughly the memory that the rows so far take. The engine calls it every few rows. */
  long sizeBytes();

  /**
   * The same, called after each row so that a few huge rows are noticed at once. Override it with
   * an estimate if {@link #sizeBytes()} takes more than constant time.
   */
  default long estimatedBytes() {
    return sizeBytes();
  }

  /** Returns the rows so far as a block, and starts an empty one. There is at least one row. */
  B seal();
}
