package dev.weir.engine.report;

import dev.weir.api.error.WeirException;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's status at one moment.
 *
 * @param cause the outage or failure behind it, if there is one
 */
public record Health(Status status, @Nullable WeirException cause) {
  /** Whether data can flow. */
  public boolean isReady() {
    return status == Status.RUNNING;
  }
}
