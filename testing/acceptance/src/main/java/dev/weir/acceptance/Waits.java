package dev.weir.acceptance;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Awaitility with a timeout that is long enough for a busy machine. */
public final class Waits {
  public static final Duration LIMIT = Duration.ofMinutes(2);

  private Waits() {}

  public static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(LIMIT)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(200))
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }
}
