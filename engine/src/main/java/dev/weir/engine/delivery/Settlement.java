package dev.weir.engine.delivery;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.util.List;

/** What became of a sealed batch. */
public sealed interface Settlement {

  /** Every row is written, withdrawn or rejected. The rejections are in the batch's order. */
  record Delivered(int written, List<Rejection> rejections) implements Settlement {}

  /** The engine has given up. Some rows may be written all the same. */
  record Abandoned(WeirException cause) implements Settlement {}

  /**
   * A row that the sink has refused.
   *
   * @param row its index in the sealed batch
   */
  record Rejection(int row, Row value, WeirException cause) {}
}
