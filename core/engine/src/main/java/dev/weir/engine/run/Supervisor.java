package dev.weir.engine.run;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.Retry;
import dev.weir.api.report.Status;
import org.jspecify.annotations.Nullable;

/** Where the parts of a run report a failure that ends it. Thread-safe; the first report wins. */
public interface Supervisor {
  /** Stops the run, which ends with this status and failure. */
  void end(Status status, WeirException failure);

  /**
   * True if the run has stopped waiting for its workers. They are then interrupted, which can make
   * any record seem to fail, so nothing more is committed.
   */
  boolean hasGivenUp();

  /** Reports the next retry of a part of the run or, with null, that its outage is over. */
  void reportRetry(Object part, @Nullable Retry retry);

  default void fail(WeirException failure) {
    end(Status.FAILED, failure);
  }
}
