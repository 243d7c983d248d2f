package dev.weir.api.source;

import dev.weir.api.error.WeirException;

/**
 * The client that waits for the outcome of one polled batch, which is its request. The batch's
 * worker calls these methods, and none may block or throw. The last call is {@link #delivered} or
 * {@link #abandoned}, unless the reader is closed first. A payload is identified by its index in
 * the batch.
 */
public interface Caller {
  /** A row to return to the caller, as the {@code respond} sink has encoded it. */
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

  /** At least one record will never be delivered. Others may have been. */
  void abandoned(WeirException cause);

  /** False once the source has answered the caller by itself, as after a timeout. */
  default boolean isWaiting() {
    return true;
  }
}
