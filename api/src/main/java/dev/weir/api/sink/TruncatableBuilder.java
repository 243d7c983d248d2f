package dev.weir.api.sink;

import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A builder that can take back complete rows, which a fused pipeline needs: it writes all rows of a
 * payload, and undoes them if any fails. Its {@link #writer()} is a {@link Write.Fields}, unless it
 * encodes rows from their parts.
 */
public interface TruncatableBuilder<B extends Block> extends BlockBuilder<B> {

  /**
   * Keeps the first {@code rows} rows and drops the rest, even a half-written one. Between two
   * seals, it never goes back before the rows that an earlier call or {@link #discardRow()} kept.
   */
  void truncate(int rows);

  /**
   * Lets the children of a fan-out share a field's value, or returns null if each must write it.
   * Fields are then written in any order, and a row may end without this one. Before the field is
   * written again or the block is sealed, the repeater is told how many such rows have ended. They
   * get the value of the row before them.
   */
  default @Nullable IntConsumer repeater(int field) {
    return null;
  }
}
