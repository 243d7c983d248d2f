package dev.weir.api.source;

/**
 * Information at the start of a stream that applies to all its payloads, such as a CSV header or a
 * container's schema. Only the format that created it reads it. All payloads of a stream share one
 * instance.
 */
public interface Preamble {}
