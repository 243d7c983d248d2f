package dev.weir.engine.delivery;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.engine.run.RunContext;
import java.lang.System.Logger.Level;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Reports an outage when a sink has not answered for 15 seconds. A call's own timeout takes a
 * minute or more, and a pipeline in which nothing moves must not look healthy meanwhile. The call
 * runs on.
 */
final class ResponseWatchdog {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final long NEVER = Long.MAX_VALUE;

  private final RunContext run;
  private final String sink;
  private long overdueAtNanos = NEVER;
  private @Nullable WeirException outage;

  ResponseWatchdog(RunContext run, String sink) {
    this.run = run;
    this.sink = sink;
  }

  void step(boolean awaitsResponse, long nowNanos) {
    if (!awaitsResponse) {
      reset();
    } else if (overdueAtNanos == NEVER) {
      overdueAtNanos = nowNanos + TIMEOUT.toNanos();
    } else if (outage == null && nowNanos >= overdueAtNanos) {
      WeirException timeout =
          Errors.RESPONSE_TIMEOUT
              .because("no answer for " + TIMEOUT.toSeconds() + " s; still waiting")
              .with(ErrorField.SINK, sink);
      LOG.log(Level.WARNING, () -> run.pipeline() + ": " + timeout.getMessage());
      outage = timeout;
    }
  }

  /** The sink has answered, or no call is waiting for it any more. */
  void reset() {
    overdueAtNanos = NEVER;
    outage = null;
  }

  @Nullable WeirException outage() {
    return outage;
  }
}
