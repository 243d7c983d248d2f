package dev.weir.api.source;

import java.util.List;

/**
 * Consecutive payloads of one lane: the unit of acknowledgement. The payloads stay valid and
 * unchanged for as long as the engine holds the batch.
 *
 * @param payloads may be empty, when only the position has moved
 * @param nextOffset where to resume once all of them are delivered. Offsets may have gaps.
 * @param retainedBytes roughly the memory that holding this batch takes
 */
public record PolledBatch(
    Lane lane, List<? extends Payload> payloads, long nextOffset, long retainedBytes) {}
