package dev.weir.api.sink;

import dev.weir.api.error.WeirException;

/** One server of a shard. */
public interface Replica<B extends Block> {
  /** A label for metrics, such as host and port. It holds no secrets. */
  String name();

  /**
   * Writes a block, and returns once the outcome is durable. Called on an I/O thread, which is
   * interrupted if the pipeline gives up on it.
   *
   * @param token the same for every attempt at this block, and never used for another
   * @throws WeirException for anything that is not a fault of the rows. Any other exception is
   *     retried, and stops the pipeline once its retries are spent.
   */
  WriteResult write(B block, String token);

  /**
   * Deletes all rows of a {@linkplain ChangeLayout#targetOf target}. It is called, and repeated, as
   * {@link #write} is, if the table has a {@link ChangeLayout}.
   */
  default void truncate(String target, String token) {
    throw new UnsupportedOperationException("A sink that applies changes must truncate");
  }
}
