package dev.weir.engine.worker;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Status;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.checkpoint.Ledger;
import dev.weir.engine.checkpoint.Stall;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Agent;
import dev.weir.engine.schedule.Mailbox;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A worker's life: it opens a {@link Reading}, steps it, and winds it down in order to finish, to
 * stop, or to start again from the last commit after an outage.
 */
public final class Worker implements Agent {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final long NEVER = Long.MAX_VALUE;

  /** After this long with no payload, the one that failed has gone to another worker. */
  private static final long MAX_DOUBT_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final WorkerSetup setup;
  private final RunContext run;
  private final int number;
  private final Mailbox mailbox = new Mailbox();
  private final Recovery recovery;
  private final Runnable onNews;
  private final Set<String> loggedCodes = new HashSet<>();
  private @Nullable Outputs outputs;
  private @Nullable Reading reading;
  private Goal goal = Goal.READ;
  private long deadlineNanos = NEVER;
  private long openedAtNanos;
  private boolean hasRead;
  private volatile WorkerState state = WorkerState.STARTING;
  private volatile boolean done;

  /** What the worker is heading for. A later goal overrides an earlier one. */
  private enum Goal {
    READ,
    FINISH,
    RESTART,
    STOP
  }

  /** {@code onNews} is called, on the worker's thread, when its health changes or it is done. */
  public Worker(WorkerSetup setup, int number, Runnable onNews) {
    this.setup = setup;
    this.run = setup.run();
    this.number = number;
    this.onNews = onNews;
    this.recovery = new Recovery(run, "source");
  }

  /** Asks the worker, from any thread, to deliver and commit what it has read, and to end. */
  public void stop() {
    long nowNanos = run.scheduler().nanoTime();
    mailbox.post(() -> headFor(Goal.STOP, nowNanos));
  }

  public WorkerState state() {
    return state;
  }

  @Override
  public long step(long nowNanos) {
    long idleNanos = 0;
    try {
      idleNanos = work(nowNanos);
      publish();
      done = reading == null && goal != Goal.READ;
    } catch (Throwable e) {
      // Even dealing with a failure has failed, as when memory has run out.
      done = true;
      run.supervisor().fail(Errors.INTERNAL_FAILURE.wrap(e));
    }
    if (done) {
      onNews.run();
    }
    return idleNanos;
  }

  private long work(long nowNanos) {
    long idleNanos;
    try {
      mailbox.runTasks();
      idleNanos =
          reading == null
              ? open(nowNanos)
              : goal == Goal.READ ? read(reading, nowNanos) : windDown(reading, nowNanos);
    } catch (Throwable e) {
      // One failure is dealt with at once; a worker that keeps failing must not spin.
      idleNanos = goal == Goal.READ ? 0 : Reading.MAX_WAIT_NANOS;
      failed(Halt.failureOf(e));
    }
    return idleNanos;
  }

  @Override
  public boolean isDone() {
    return done;
  }

  @Override
  public Mailbox mailbox() {
    return mailbox;
  }

  private long open(long nowNanos) {
    if (goal != Goal.READ || !recovery.isDue(nowNanos)) {
      return Reading.MAX_WAIT_NANOS;
    }
    if (outputs == null) {
      outputs = new Outputs(run, number, mailbox, setup.deliveries(), setup.source().tables());
    }
    reading = new Reading(setup, number, this, outputs);
    hasRead = true;
    openedAtNanos = run.scheduler().nanoTime();
    return 0;
  }

  private long read(Reading current, long nowNanos) {
    long idleNanos = current.read(nowNanos);
    if (goal != Goal.READ) {
      return 0;
    }
    // An open reader proves the source well, but only a payload can prove that of a stage. Callers
    // are turned away during an outage, so for them none would come.
    WeirException outage = recovery.cause();
    boolean inStage = outage != null && isInChain(outage) && !run.plan().takesRequests();
    if (!inStage || current.pump().hasProgressed() || nowNanos - openedAtNanos > MAX_DOUBT_NANOS) {
      recovery.succeeded(nowNanos);
    }
    if (!current.isAtEnd()) {
      return idleNanos;
    }
    headFor(Goal.FINISH, nowNanos);
    return 0;
  }

  private static boolean isInChain(WeirException failure) {
    String stage = failure.field(ErrorField.STAGE);
    return failure.field(ErrorField.OFFSET) != null
        || (stage != null && !stage.equals(Plan.DECODE_STAGE));
  }

  private long windDown(Reading current, long nowNanos) {
    if (nowNanos >= deadlineNanos) {
      try {
        current.commit();
      } finally {
        close(current);
      }
    } else if (current.settle(nowNanos) && current.commit()) {
      close(current);
    } else {
      return Reading.MAX_WAIT_NANOS;
    }
    return 0;
  }

  private void close(Reading current) {
    current.pump().publishCounts();
    current.close();
    reading = null;
    Stall stall = current.ledger().oldestStall();
    if (goal == Goal.RESTART) {
      goal = Goal.READ;
      deadlineNanos = NEVER;
    } else if (goal == Goal.FINISH && stall != null) {
      run.supervisor().fail(stall.cause());
    } else if (!current.ledger().isClean()) {
      String reason =
          stall == null
              ? "the sinks or the source did not answer in time"
              : stall.cause().getMessage();
      run.supervisor().end(Status.STOPPED, Errors.DRAIN_TIMEOUT.because(reason));
    }
  }

  /** When it stops waiting for the sinks, or {@code Long.MAX_VALUE} while it has no limit. */
  long deadlineNanos() {
    return deadlineNanos;
  }

  void failed(WeirException failure) {
    if (run.plan().takesRequests() && Ticket.failsRequestAlone(failure)) {
      // Its caller has been told, and the stage has counted it. One line shows that it happens.
      if (loggedCodes.add(failure.code())) {
        LOG.log(
            Level.WARNING, () -> run.pipeline() + ": a request failed: " + failure.getMessage());
      }
      return;
    }
    long nowNanos = run.scheduler().nanoTime();
    boolean alreadyEnding = goal.compareTo(Goal.RESTART) >= 0;
    if (alreadyEnding && failure.failureClass() == FailureClass.RETRYABLE) {
      return;
    }
    if (!recovery.schedule(failure, !hasRead, nowNanos)) {
      headFor(Goal.STOP, nowNanos);
    } else if (reading != null) {
      headFor(Goal.RESTART, nowNanos);
    }
  }

  private void headFor(Goal next, long nowNanos) {
    if (next.compareTo(goal) > 0) {
      goal = next;
    }
    // A finite job waits for its sinks for as long as recovery does.
    if (next != Goal.FINISH) {
      deadlineNanos =
          Math.min(deadlineNanos, nowNanos + run.tuning().checkpoint().drainTimeout().toNanos());
    }
  }

  void publish() {
    WorkerState before = state;
    updateState();
    if (state.isNewsAfter(before)) {
      onNews.run();
    }
  }

  private void updateState() {
    if (outputs != null) {
      outputs.publishCounts();
    }
    if (reading == null) {
      state = new WorkerState(hasRead, recovery.cause(), null, false, NEVER);
      return;
    }
    reading.pump().publishCounts();
    Ledger ledger = reading.ledger();
    state =
        new WorkerState(
            true,
            recovery.cause() != null ? recovery.cause() : reading.pump().outage(),
            goal == Goal.READ ? ledger.oldestStall() : null,
            reading.anyLaneCanMove(),
            ledger.oldestUncommittedNanos());
  }
}
