package dev.weir.api.sink;

import dev.weir.api.type.Row;

/** Encoded rows. Immutable and thread-safe. */
public interface Block {
  int rowCount();

  /** Roughly the memory that it takes. */
  long sizeBytes();

  /** Decodes a row to plain values of the columns' types, without absent fields. May be slow. */
  Row row(int index);

  /** A block of the same class with these rows, in this order. */
  Block slice(int[] rows);

  /** Called once the engine has finished with the block, so that its buffers can be reused. */
  default void release() {}
}
