package dev.weir.api.report;

import java.util.Locale;

/** The state of a pipeline's run. */
public enum Status {
  STARTING,
  RUNNING,
  /** A source, sink or registry cannot be reached, and the pipeline is trying again. */
  RECOVERING,
  /** Delivering what it has read, after a request to stop or a failure that ends the run. */
  DRAINING,
  STOPPED,
  /** A finite source has been delivered to its end. */
  FINISHED,
  /** Recovery has used up its retries. */
  DEGRADED,
  FAILED;

  /** Whether a run with this status has ended. */
  public boolean isFinal() {
    return compareTo(STOPPED) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
