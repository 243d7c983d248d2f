package dev.weir.engine.worker;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.output.ProcessingContext;
import dev.weir.engine.run.RunContext;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a worker going while one payload takes long, or fans out to more than fits in memory. An
 * operator's call is then on the stack, so the worker cannot return to its loop. This class runs
 * the loop from within that call instead: it applies acknowledgements, seals and commits, but never
 * enters the chain.
 */
final class NestedLoop implements ProcessingContext.PauseHandler {
  /** How long one payload may keep the worker from its other work. */
  private static final long MAX_PAYLOAD_NANOS = 4 * Worker.MAX_WAIT_NANOS;

  private final RunContext run;
  private final Worker worker;
  private final Outputs outputs;
  private final ReaderSession session;
  private long outerStepNanos;
  private TimeSlice slice;

  NestedLoop(RunContext run, Worker worker, Outputs outputs, ReaderSession session) {
    this.run = run;

    this.worker = worker;
    this.outputs = outputs;
    this.session = session;
    this.slice = new TimeSlice(run.scheduler(), run.scheduler().nanoTime(), MAX_PAYLOAD_NANOS);
  }

  void beginStep(long nowNanos) {
    outerStepNanos = nowNanos;
    slice = new TimeSlice(run.scheduler(), nowNanos, MAX_PAYLOAD_NANOS);
  }

  @Override
  public boolean isDue() {
    return slice.isOver();
  }

  @Override
  public @Nullable WeirException workWhile(BooleanSupplier blocked, Ticket ticket, int payload) {
    while (true) {
      boolean isBlocked = step(blocked);
      long nowNanos = run.scheduler().nanoTime();
      WeirException givenUp = reasonToGiveUp(ticket, payload, nowNanos);
      if (givenUp != null || !isBlocked) {
        slice = new TimeSlice(run.scheduler(), nowNanos, MAX_PAYLOAD_NANOS);
        return givenUp;
      }
      run.scheduler().await(worker.mailbox(), Worker.MAX_WAIT_NANOS);
    }
  }

  /** Returns whether the payload must go on waiting. */
  private boolean step(BooleanSupplier blocked) {
    try {
      worker.mailbox().runTasks();
      long nowNanos = run.scheduler().nanoTime();
      outputs.sealDue(nowNanos);
      if (!session.isPolling()) {
        session.committer.commitIfDue(nowNanos);
        // A poll may start a rebalance, which would repeat the payload's earlier records. So the
        // reader is not polled until the drain timeout has passed.
        if (hasOutlastedDrainTimeout(nowNanos)) {
          session.keepAlive(nowNanos);
        }
      }
      worker.publishState();
      return blocked.getAsBoolean();
    } catch (Throwable e) {
      // The failure is not the paused payload's, so it must not unwind the chain.
      outputs.context.clearAbort();
      worker.failed(ChainAbort.failureOf(e));
      return true;
    }
  }

  private @Nullable WeirException reasonToGiveUp(Ticket ticket, int payload, long nowNanos) {
    WeirException cancellation = ticket.observer.cancellation();
    if (cancellation != null) {
      return cancellation;
    }
    boolean isDraining = worker.deadlineNanos() != Long.MAX_VALUE;
    boolean givesUp =
        (isDraining && ticket.end() <= payload)
            || nowNanos >= worker.deadlineNanos()
            || (session.isPolling() && hasOutlastedDrainTimeout(nowNanos))
            || run.supervisor().hasGivenUp();
    return givesUp
        ? Errors.RESPONSE_TIMEOUT.because("the rest of a payload's records were not delivered")
        : null;
  }

  private boolean hasOutlastedDrainTimeout(long nowNanos) {
    return nowNanos - outerStepNanos >= run.tuning().checkpoint().drainTimeout().toNanos();
  }
}
