package dev.weir.engine.worker;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Caller;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.output.Cursor;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Scheduler;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a worker going while one payload fans out to more than fits in memory, or takes long. A
 * user's operator is then on the stack, so the worker cannot return to its loop. It does all of a
 * step here instead, except that it never enters the chain.
 */
final class Pauses implements Cursor.Pacer {
  /** How long one payload may keep the worker from its other work. */
  private static final long MAX_PAYLOAD_NANOS = 4 * Reading.MAX_WAIT_NANOS;

  private final RunContext run;
  private final Scheduler scheduler;
  private final Worker worker;
  private final Reading reading;
  private final Outputs outputs;
  private final long drainTimeoutNanos;
  private long stepBeganNanos;
  private TimeSlice slice;

  Pauses(RunContext run, Worker worker, Reading reading, Outputs outputs) {
    this.run = run;
    this.scheduler = run.scheduler();
    this.worker = worker;
    this.reading = reading;
    this.outputs = outputs;
    this.drainTimeoutNanos = run.tuning().checkpoint().drainTimeout().toNanos();
    this.slice = new TimeSlice(scheduler, scheduler.nanoTime(), MAX_PAYLOAD_NANOS);
  }

  void beginStep(long nowNanos) {
    stepBeganNanos = nowNanos;
    slice = new TimeSlice(scheduler, nowNanos, MAX_PAYLOAD_NANOS);
  }

  @Override
  public boolean isDue() {
    return slice.isOver();
  }

  @Override
  public @Nullable WeirException workWhile(BooleanSupplier blocked, Ticket ticket, int payload) {
    while (true) {
      boolean isBlocked = step(blocked);
      long nowNanos = scheduler.nanoTime();
      WeirException givenUp = reasonToGiveUp(ticket, payload, nowNanos);
      if (givenUp != null || !isBlocked) {
        slice = new TimeSlice(scheduler, nowNanos, MAX_PAYLOAD_NANOS);
        return givenUp;
      }
      scheduler.await(worker.mailbox(), Reading.MAX_WAIT_NANOS);
    }
  }

  /** Returns whether the payload must go on waiting. */
  private boolean step(BooleanSupplier blocked) {
    try {
      worker.mailbox().runTasks();
      long nowNanos = scheduler.nanoTime();
      outputs.step(nowNanos);
      if (!reading.isPolling()) {
        reading.commitIfDue(nowNanos);
        // A rebalance now would repeat the payload's earlier records, so it is kept waiting.
        if (hasOutlastedDrainTimeout(nowNanos)) {
          reading.stayInGroup(nowNanos);
        }
      }
      worker.publish();
      return blocked.getAsBoolean();
    } catch (Throwable e) {
      // The failure is not this payload's, and must not unwind its chain.
      outputs.cursor().forgetHalt();
      worker.failed(Halt.failureOf(e));
      return true;
    }
  }

  private @Nullable WeirException reasonToGiveUp(Ticket ticket, int payload, long nowNanos) {
    Caller caller = ticket.caller();
    if (caller != null && !caller.isWaiting()) {
      return Errors.REQUEST_TOO_LARGE.because(
          "its fan-out has outlasted its timeout, or outgrown its reply");
    }
    boolean isWindingDown = worker.deadlineNanos() != Long.MAX_VALUE;
    boolean givesUp =
        (isWindingDown && ticket.hasEndedAt(payload))
            || nowNanos >= worker.deadlineNanos()
            || (reading.isPolling() && hasOutlastedDrainTimeout(nowNanos))
            || run.supervisor().hasGivenUp();
    return givesUp
        ? Errors.RESPONSE_TIMEOUT.because("the rest of a payload's records were not delivered")
        : null;
  }

  private boolean hasOutlastedDrainTimeout(long nowNanos) {
    return nowNanos - stepBeganNanos >= drainTimeoutNanos;
  }
}
