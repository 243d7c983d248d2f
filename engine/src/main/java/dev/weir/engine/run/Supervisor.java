package dev.weir.engine.run;

import dev.weir.api.error.WeirException;
import dev.weir.engine.report.Status;

/** Where the parts of a run report a failure that ends it. Thread-safe; the first report wins. */
public interface Supervisor {
  /** Stops the run, which ends with this status and failure. */
  void end(Status status, WeirException failure);

  default void fail(WeirException failure) {
    end(Status.FAILED, failure);
  }
}
