package dev.weir.api.request;

/**
 * How much a source holds for its callers. Past either limit a request is refused with {@code
 * transport.admission.queue_saturated}.
 *
 * @param maxRequests how many may be open at once
 * @param maxBytes what they may hold together. A request that is alone may hold more.
 */
public record RequestLimits(int maxRequests, long maxBytes) {}
