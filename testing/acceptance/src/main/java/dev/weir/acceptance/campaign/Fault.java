package dev.weir.acceptance.campaign;

import java.io.IOException;
import java.util.random.RandomGenerator;

/** One way to hurt one part of the site. */
record Fault(String kind, String target, Action action) {
  static final String KILL = "kill -9";
  static final String FREEZE = "Frozen process";

  interface Action {
    /** Does the harm, sees that it has taken effect, and undoes it. Throws if it has had none. */
    void inflict(RandomGenerator random) throws IOException, InterruptedException;
  }
}
