package dev.weir.engine.delivery;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.util.BitSet;
import java.util.List;

/** What became of a sealed batch. */
public sealed interface BatchOutcome {
  /** The rejected rows that no earlier outcome of the batch has reported, in the batch's order. */
  List<Rejection> rejections();

  /** These rows are rejected, and the search for other bad rows goes on. More outcomes follow. */
  record Partial(List<Rejection> rejections) implements BatchOutcome {}

  /** Every row is written, withdrawn or rejected. */
  record Delivered(int written, List<Rejection> rejections) implements BatchOutcome {}

  /** The sender has stopped the search for bad rows, so some rows are left unwritten. */
  record Cancelled(int written, List<Rejection> rejections, BitSet unwritten, WeirException cause)
      implements BatchOutcome {}

  /** The engine has given up on the batch. The sink may have stored some rows all the same. */
  record Abandoned(WeirException cause) implements BatchOutcome {
    @Override
    public List<Rejection> rejections() {
      return List.of();
    }
  }

  /**
   * A row that the sink has rejected.
   *
   * @param row its index in the sealed batch
   * @param value the row, read back from the encoded block
   */
  record Rejection(int row, Row value, WeirException cause) {}
}
