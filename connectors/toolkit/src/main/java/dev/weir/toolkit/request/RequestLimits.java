package dev.weir.toolkit.request;

import dev.weir.api.source.SourceContext;

/**
 * How much a source holds for its callers. Past either limit a request is refused with {@code
 * transport.admission.queue_saturated}.
 *
 * @param maxRequests how many may be open at once
 * @param maxBytes what they may hold together. A request that is alone may hold more.
 */
public record RequestLimits(int maxRequests, long maxBytes) {
  /** The connections that a listener takes besides one for each request: most are idle. */
  public static final int SPARE_CONNECTIONS = 4_096;

  /**
   * Requests get half of the pipeline's memory. The other half is for the rows that they become.
   */
  public static RequestLimits of(int maxRequests, SourceContext context) {
    return new RequestLimits(maxRequests, context.workers() * context.workerBudgetBytes() / 2);
  }
}
