package dev.weir.api.source;

/**
 * What the start of a stream says about all its payloads, such as a CSV header or a container's
 * schema. Only the format that made it looks inside. All payloads of a stream share one instance.
 */
public interface Preamble {}
