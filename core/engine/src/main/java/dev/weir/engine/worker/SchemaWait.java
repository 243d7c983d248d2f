package dev.weir.engine.worker;

import dev.weir.api.error.WeirException;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.retry.Backoff;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.run.RunContext;
import org.jspecify.annotations.Nullable;

/** Spaces out the attempts at a schema whose registry is down. Nothing is read anew meanwhile. */
final class SchemaWait {
  private final Backoff backoff;
  private final Recovery recovery;
  private @Nullable WeirException cause;
  private boolean givenUp;

  SchemaWait(RunContext run) {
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
