package dev.weir.engine.worker;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Status;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.checkpoint.Stall;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Agent;
import dev.weir.engine.schedule.Mailbox;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One worker thread. It opens a {@link ReaderSession} and steps it. It drains and closes the
 * session in order to finish, to stop, or to start again from the last commit after an outage.
 */
public final class Worker implements Agent {
  /** The longest that a worker goes without running its mailbox, or without polling its reader. */
  static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final long NEVER = Long.MAX_VALUE;

  /** After this long with no payload, the one that met an outage has gone to another worker. */
  private static final long MAX_WAIT_FOR_PAYLOAD_NANOS = TimeUnit.MINUTES.toNanos(1);

  final int number;

  private final WorkerSetup setup;
  private final RunContext run;
  private final Mailbox mailbox = new Mailbox();
  private final Recovery recovery;
  private final Runnable onChange;
  private @Nullable Outputs outputs;
  private @Nullable Routing routing;
  private @Nullable ReaderSession session;
  private Goal goal = Goal.READ;
  private long deadlineNanos = NEVER;
  private long openedAtNanos;
  private boolean hasOpenedReader;
  private volatile WorkerState state = WorkerState.STARTING;
  private volatile boolean done;

  /** What the worker is trying to do. A later constant overrides an earlier one. */
  private enum Goal {
    READ,
    FINISH,
    RESTART,
    STOP
  }

  /** {@code onChange} is called, on the worker's thread, when its health changes or it is done. */
  public Worker(WorkerSetup setup, int number, Runnable onChange) {
    this.setup = setup;
    this.run = setup.run();
    this.number = number;
    this.onChange = onChange;
    this.recovery = new Recovery(run, "source");
  }

  /** Asks the worker, from any thread, to deliver and commit what it has read, and to end. */
  public void stop() {
    long nowNanos = run.scheduler().nanoTime();
    mailbox.post(() -> setGoal(Goal.STOP, nowNanos));
  }

  public WorkerState state() {
    return state;
  }

  @Override
  public boolean isDone() {
    return done;
  }

  @Override
  public Mailbox mailbox() {
    return mailbox;
  }

  /** When it stops waiting for the sinks, or {@code Long.MAX_VALUE} while it has no limit. */
  long deadlineNanos() {
    return deadlineNanos;
  }

  @Override
  public long step(long nowNanos) {
    long idleNanos = 0;
    try {
      idleNanos = work(nowNanos);
      publishState();
      done = session == null && goal != Goal.READ;
    } catch (Throwable e) {
      // Even the handling of a failure has failed, as when memory has run out.
      done = true;
      run.supervisor().fail(Errors.INTERNAL_FAILURE.wrap(e));
    }
    if (done) {
      onChange.run();
    }
    return idleNanos;
  }

  private long work(long nowNanos) {
    try {
      mailbox.runTasks();
      if (session == null) {
        return open(nowNanos);
      }
      return goal == Goal.READ ? read(session, nowNanos) : drain(session, nowNanos);
    } catch (Throwable e) {
      // The first failure is acted on at once, but a worker that keeps failing must not spin.
      long idleNanos = goal == Goal.READ ? 0 : MAX_WAIT_NANOS;
      failed(ChainAbort.failureOf(e));
      return idleNanos;
    }
  }

  private long open(long nowNanos) {
    if (goal != Goal.READ || !recovery.isDue(nowNanos)) {
      return MAX_WAIT_NANOS;
    }
    if (outputs == null || routing == null) {
      InputMode mode = setup.mode();
      outputs = new Outputs(run, number, mailbox, mode, setup.deliveries(), mode::dispatcher);
      routing = setup.routings().apply(outputs);
    }
    session = new ReaderSession(setup, this, outputs, routing);
    hasOpenedReader = true;
    openedAtNanos = run.scheduler().nanoTime();
    return 0;
  }

  private long read(ReaderSession current, long nowNanos) {
    long idleNanos = current.step(nowNanos);
    if (goal != Goal.READ) {
      return 0;
    }
    if (hasRecovered(current, nowNanos)) {
      recovery.succeeded(nowNanos);
    }
    if (!current.isAtEnd()) {
      return idleNanos;
    }
    setGoal(Goal.FINISH, nowNanos);
    return 0;
  }

  /**
   * An open reader shows that the source has recovered, but only a payload can show that of a
   * stage. An interactive source turns its clients away during an outage, so no payload would come.
   */
  private boolean hasRecovered(ReaderSession current, long nowNanos) {
    WeirException outage = recovery.cause();
    return outage == null
        || !isInChain(outage)
        || setup.mode().isInteractive()
        || current.processor.hasProcessedAny()
        || nowNanos - openedAtNanos > MAX_WAIT_FOR_PAYLOAD_NANOS;
  }

  private static boolean isInChain(WeirException failure) {
    String stage = failure.field(ErrorField.STAGE);
    return failure.field(ErrorField.OFFSET) != null
        || (stage != null && !stage.equals(Plan.DECODE_STAGE));
  }

  private long drain(ReaderSession current, long nowNanos) {
    if (nowNanos >= deadlineNanos) {
      try {
        current.committer.commit();
      } finally {
        close(current);
      }
    } else if (current.drain(nowNanos) && current.committer.commit()) {
      close(current);
    } else {
      return MAX_WAIT_NANOS;
    }
    return 0;
  }

  private void close(ReaderSession current) {
    current.close();
    session = null;
    Stall stall = current.ledger.oldestStall();
    if (goal == Goal.RESTART) {
      goal = Goal.READ;
      deadlineNanos = NEVER;
    } else if (goal == Goal.FINISH && stall != null) {
      run.supervisor().fail(stall.cause());
    } else if (!current.ledger.isFullyCommitted()) {
      String reason =
          stall == null
              ? "the sinks or the source did not answer in time"
              : stall.cause().getMessage();
      run.supervisor().end(Status.STOPPED, Errors.DRAIN_TIMEOUT.because(reason));
    }
  }

  /** Restarts from the last commit if recovery allows that, and otherwise stops. */
  void failed(WeirException failure) {
    if (setup.mode().handleFailure(failure)) {
      return;
    }
    long nowNanos = run.scheduler().nanoTime();
    boolean alreadyEnding = goal.compareTo(Goal.RESTART) >= 0;
    if (alreadyEnding && failure.failureClass() == FailureClass.RETRYABLE) {
      return;
    }
    if (!recovery.schedule(failure, !hasOpenedReader, nowNanos)) {
      setGoal(Goal.STOP, nowNanos);
    } else if (session != null) {
      setGoal(Goal.RESTART, nowNanos);
    }
  }

  private void setGoal(Goal next, long nowNanos) {
    if (next.compareTo(goal) > 0) {
      goal = next;
    }
    // A finite job has no deadline: it waits for its sinks for as long as recovery does.
    if (next != Goal.FINISH) {
      deadlineNanos =
          Math.min(deadlineNanos, nowNanos + run.tuning().checkpoint().drainTimeout().toNanos());
    }
  }

  /** Publishes the stages' counts and the worker's health for other threads. */
  void publishState() {
    WorkerState before = state;
    if (outputs != null) {
      outputs.publishCounts();
    }
    if (session == null) {
      state = new WorkerState(hasOpenedReader, recovery.cause(), null, false, NEVER);
    } else {
      session.processor.publishCounts();
      state =
          new WorkerState(
              true,
              recovery.cause() != null ? recovery.cause() : session.processor.outage(),
              goal == Goal.READ ? session.ledger.oldestStall() : null,
              session.anyLaneCanAdvance(),
              session.ledger.oldestUncommittedNanos());
    }
    if (state.differsInHealth(before)) {
      onChange.run();
    }
  }
}
