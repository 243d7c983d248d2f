package dev.weir.engine.worker;

import dev.weir.api.error.WeirException;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.retry.Backoff;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.run.RunContext;
import org.jspecify.annotations.Nullable;

/** Schedules the attempts to fetch a schema from a registry that is down. */
final class SchemaRetry {
  private final Backoff backoff;
  private final Recovery recovery;
  private @Nullable WeirException cause;
  private boolean givenUp;

  SchemaRetry(RunContext run) {
    backoff = new Backoff(run);
    recovery = new Recovery(run, Plan.DECODE_STAGE);
  }

  boolean isDue(long nowNanos) {
    return !givenUp && backoff.isDue(nowNanos) && recovery.isDue(nowNanos);
  }

  void failed(WeirException failure, long nowNanos) {
    cause = failure;
    givenUp = !backoff.schedule(nowNanos) && !recovery.schedule(failure, false, nowNanos);
  }

  void succeeded(long nowNanos) {
    cause = null;
    backoff.reset();
    recovery.succeeded(nowNanos);
  }

  @Nullable WeirException cause() {
    return cause;
  }
}
