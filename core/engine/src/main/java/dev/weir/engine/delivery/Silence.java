package dev.weir.engine.delivery;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.engine.run.RunContext;
import java.lang.System.Logger.Level;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a sink has long owed an answer. A call's own timeout takes a minute or more, and a
 * pipeline in which nothing moves must not look healthy meanwhile. The call is left to run.
 */
final class Silence {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final long NEVER = Long.MAX_VALUE;

  private final RunContext run;
  private final String sink;
  private long overdueAtNanos = NEVER;
  private @Nullable WeirException outage;

  Silence(RunContext run, String sink) {
    this.run = run;
    this.sink = sink;
  }

  /** {@code isOwed} says whether a call is waiting for its answer now. */
  void step(boolean isOwed, long nowNanos) {
    if (!isOwed) {
      end();
    } else if (overdueAtNanos == NEVER) {
      overdueAtNanos = nowNanos + PATIENCE.toNanos();
    } else if (outage == null && nowNanos >= overdueAtNanos) {
      WeirException timeout =
          Errors.RESPONSE_TIMEOUT
              .because("no answer for " + PATIENCE.toSeconds() + " s; still waiting")
              .with(ErrorField.SINK, sink);
      LOG.log(Level.WARNING, () -> run.pipeline() + ": " + timeout.getMessage());
      outage = timeout;
    }
  }

  /** The sink has answered, or nothing is asked of it any more. */
  void end() {
    overdueAtNanos = NEVER;
    outage = null;
  }

  @Nullable WeirException outage() {
    return outage;
  }
}
