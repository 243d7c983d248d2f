package dev.weir.api.sink;

import dev.weir.api.error.WeirException;
import java.util.stream.IntStream;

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
   * The indexes of the rows that would replace a stored row, because it has their key. A sink that
   * cannot tell gives them all. It changes nothing, and is called as {@link #write} is, before a
   * replay into a sink that {@linkplain SinkConnection#replacesByKey() replaces by key}; never for
   * a change stream.
   *
   * @throws WeirException which is retried if it is retryable, and else means that it cannot tell
   */
  default int[] mayOverwrite(B block) {
    return IntStream.range(0, block.rowCount()).toArray();
  }

  /**
   * Deletes all rows of a {@linkplain ChangeLayout#targetOf target}. It is called, and repeated, as
   * {@link #write} is, if the table has a {@link ChangeLayout}.
   */
  default void truncate(String target, String token) {
    throw new UnsupportedOperationException("A sink that applies changes must truncate");
  }
}
