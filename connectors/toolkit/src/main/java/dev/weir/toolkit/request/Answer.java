package dev.weir.toolkit.request;

import dev.weir.api.error.WeirException;
import java.util.List;

/**
 * What became of a request whose every record is accounted for.
 *
 * @param payloads how many the request had
 * @param written how many rows the sinks took
 * @param rows those of {@code respond}, in the order in which the chain gave them
 * @param failures what went to error handling, in the order of the payloads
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
    return failures.isEmpty()
        ? 0
        : (int) failures.stream().mapToInt(Failure::index).distinct().count();
  }
}
