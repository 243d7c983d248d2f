package dev.weir.toolkit.request;

import dev.weir.api.error.WeirException;
import java.util.List;

/**
 * The outcome of a request, once each of its records is durable or has been dropped on purpose.
 *
 * @param payloads how many payloads the request had
 * @param written how many rows the sinks took
 * @param rows the rows of the sink {@code respond}, in the order in which the chain emitted them
 * @param failures the records that went to error handling, in the order of the payloads
 */
public record Answer(int payloads, long written, List<byte[]> rows, List<Failure> failures) {
  /**
   * A record that failed. One payload can have several.
   *
   * @param index of the payload in its request, from 0
   * @param toOrigin whether the caller is the error destination
   */
  public record Failure(
      int index, RequestPayload payload, String stage, WeirException cause, boolean toOrigin) {}

  /** How many payloads have at least one failure. */
  public int failedPayloads() {
    return (int) failures.stream().mapToInt(Failure::index).distinct().count();
  }
}
