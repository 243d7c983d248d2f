package dev.weir.toolkit.request;

import dev.weir.api.source.SourceContext;

/**
 * Limits the open requests of a source. Past either limit a request is refused with {@code
 * transport.admission.queue_saturated}.
 *
 * @param maxRequests how many may be open at once
 * @param maxBytes the memory that they may take together. A single request may take more.
 */
public record RequestLimits(int maxRequests, long maxBytes) {
  /** How many connections a server accepts beyond {@code maxRequests}. Most of them are idle. */
  public static final int SPARE_CONNECTIONS = 4_096;

  /**
   * Requests get half of the pipeline's memory. The other half is for the rows that they become.
   */
  public static RequestLimits of(int maxRequests, SourceContext context) {
    return new RequestLimits(maxRequests, context.workers() * context.workerBudgetBytes() / 2);
  }
}
