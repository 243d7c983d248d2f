package dev.weir.api.source;

import dev.weir.api.error.WeirException;

/**
 * Whoever waits to hear what became of one polled batch. The batch's worker calls it, and no method
 * may block or throw. The last call is {@link #delivered} or {@link #abandoned}, unless the reader
 * is closed first. A payload is given by its index in the batch.
 */
public interface Caller {
  /** A row for the caller, as {@code respond} has encoded it. */
  void returned(byte[] row);

  /**
   * A record of this payload has gone to error handling.
   *
   * @param toOrigin whether the caller is the error destination, so that nobody else has the record
   */
  void failed(int payload, String stage, WeirException failure, boolean toOrigin);

  /**
   * Every record is durable in a sink or the error destination, or was dropped on purpose.
   *
   * @param rows how many the sinks have taken
   */
  void delivered(long rows);

  /** Some record is not durable and never will be. Others may be. */
  void abandoned(WeirException cause);

  /** False once the caller has had an answer without the engine's, such as a timeout. */
  default boolean isWaiting() {
    return true;
  }
}
