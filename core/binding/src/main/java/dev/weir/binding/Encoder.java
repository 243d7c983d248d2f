package dev.weir.binding;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;

/** Adds records to one {@link BlockBuilder}. */
public interface Encoder<T, B extends Block> {
  BlockBuilder<B> builder();

  /**
   * Calls the builder's writers for one row. The caller then ends the row or, after an exception,
   * discards it. A value that does not fit is a record error that names the column; a field of an
   * open struct that has no column is {@link Errors#FIELD_UNKNOWN}.
   */
  void encode(T record);
}
