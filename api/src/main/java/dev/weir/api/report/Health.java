package dev.weir.api.report;

import dev.weir.api.error.WeirException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's status at one moment.
 *
 * @param since when it took this status
 * @param cause the outage or failure behind it, if there is one
 * @param retry set while it is recovering, once the quick retries are exhausted
 */
public record Health(
    Status status, Instant since, @Nullable WeirException cause, @Nullable Retry retry) {
  /** Whether data can flow. */
  public boolean isReady() {
    return status == Status.RUNNING;
  }
}
