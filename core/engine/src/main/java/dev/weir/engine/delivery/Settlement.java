package dev.weir.engine.delivery;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.util.BitSet;
import java.util.List;

/** What became of a sealed batch. */
public sealed interface Settlement {
  List<Rejection> rejections();

  /** More is to come. These rows are rejected, and the search for others goes on. */
  record Searching(List<Rejection> rejections) implements Settlement {}

  /** Every row is written, withdrawn or rejected. */
  record Delivered(int written, List<Rejection> rejections) implements Settlement {}

  /** The search for bad rows has been called off. The rows that are left are not written. */
  record CalledOff(int written, List<Rejection> rejections, BitSet left, WeirException cause)
      implements Settlement {}

  /** The engine has given up. Some rows may be written all the same. */
  record Abandoned(WeirException cause) implements Settlement {
    @Override
    public List<Rejection> rejections() {
      return List.of();
    }
  }

  /**
   * A row that the sink has refused. Each is told once, in a list in the batch's order.
   *
   * @param row its index in the sealed batch
   */
  record Rejection(int row, Row value, WeirException cause) {}
}
