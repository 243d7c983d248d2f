package dev.weir.api.sink;

import dev.weir.api.type.Row;

/**
 * Collects rows into blocks, on one worker thread; never blocks. For each row the engine calls the
 * writers, and then {@link #endRow()} or, if any of them threw, {@link #discardRow()}.
 */
public interface BlockBuilder<B extends Block> {
  /**
   * The writer of a whole row: a {@link Write.Fields} for the used columns, or a {@link
   * Write.OfObject} that takes a {@link Row}. Asked for once; it stays valid across seals.
   */
  Write writer();

  void endRow();

  /** Undoes whatever has been written since the last complete row. */
  void discardRow();

  /** Roughly the memory that the rows so far take. Asked every so many rows. */
  long sizeBytes();

  /**
   * The same, asked after each row, so that a few huge rows are noticed at once. Override it with
   * an estimate if {@link #sizeBytes()} takes more than constant time.
   */
  default long estimatedBytes() {
    return sizeBytes();
  }

  /** Hands over the rows so far, of which there is at least one, and starts empty again. */
  B seal();
}
