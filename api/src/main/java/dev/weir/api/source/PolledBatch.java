package dev.weir.api.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive payloads of one lane: the unit of acknowledgement. The payloads stay valid and
 * unchanged for as long as the engine holds the batch.
 *
 * @param payloads may be empty, when only the position has moved
 * @param nextOffset where to resume once all of them are delivered. Offsets may have gaps.
 * @param retainedBytes roughly the memory that holding this batch takes
 * @param caller who waits for the outcome, if the batch is a request
 */
public record PolledBatch(
    Lane lane,
    List<? extends Payload> payloads,
    long nextOffset,
    long retainedBytes,
    @Nullable Caller caller) {
  public PolledBatch(
      Lane lane, List<? extends Payload> payloads, long nextOffset, long retainedBytes) {
    this(lane, payloads, nextOffset, retainedBytes, null);
  }
}
