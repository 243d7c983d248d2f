package dev.weir.acceptance.campaign;

import java.io.IOException;
import java.util.random.RandomGenerator;

/** One kind of failure of one process, server, connection or disk. */
record Fault(String kind, String target, Action action) {
  static final String KILL = "kill -9";
  static final String FREEZE = "Frozen process";

  interface Action {
    /** Causes the failure, waits for its effect, and undoes it. Throws if it has no effect. */
    void inject(RandomGenerator random) throws IOException, InterruptedException;
  }
}
