package dev.weir.api.format;

import dev.weir.api.type.Row;

/**
 * A format, and what to decode it into.
 *
 * @param type a Java record, or {@link Row} for an open struct
 */
public record Decoding<T>(Format format, Class<T> type) {}
