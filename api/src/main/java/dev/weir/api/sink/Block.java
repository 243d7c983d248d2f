package dev.weir.api.sink;

import dev.weir.api.type.Row;

/** Encoded rows. Immutable and thread-safe. */
public interface Block {
  int rowCount();

  /** Roughly the memory that it takes. */
  long sizeBytes();

  /** A row as plain values of the columns' types, without its absent fields. May be slow. */
  Row row(int index);

  /** A block of the same class with these rows, in this order. */
  Block slice(int[] rows);

  /** Called once nothing will use the block again, so that its buffers can serve another. */
  default void release() {}
}
