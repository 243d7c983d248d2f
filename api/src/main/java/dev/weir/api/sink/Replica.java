package dev.weir.api.sink;

import dev.weir.api.error.WeirException;
import java.util.stream.IntStream;

/** One server of a shard. */
public interface Replica<B extends Block> {
  /** A label for metrics, such as host and port. It holds no secrets. */
  String name();

  /**
   * Writes a block, and returns once the outcome is durable. Called on an I/O thread, which the
   * engine interrupts if it gives up on the write.
   *
   * @param token the same for every attempt at this block, and never used for another
   * @throws WeirException for any failure that is not a fault of the rows. Any other exception is
   *     retried, and stops the pipeline once the retries are used up.
   */
  WriteResult write(B block, String token);

  /**
   * Returns the indexes of the rows whose keys are already stored, without changing anything. A
   * sink that cannot find that out returns all indexes. The engine calls it on an I/O thread before
   * a replay into a sink that {@linkplain SinkConnection#replacesByKey() replaces by key}, and
   * never for a change stream. May block.
   *
   * @throws WeirException which is retried if it is retryable. Any other counts as all indexes.
   */
  default int[] mayOverwrite(B block) {
    return IntStream.range(0, block.rowCount()).toArray();
  }

  /**
   * Deletes all rows of a {@linkplain ChangeLayout#targetOf target}, if the table has a {@link
   * ChangeLayout}. The engine calls and retries it like {@link #write}, in order with the writes.
   */
  default void truncate(String target, String token) {
    throw new UnsupportedOperationException("A sink that applies changes must truncate");
  }
}
