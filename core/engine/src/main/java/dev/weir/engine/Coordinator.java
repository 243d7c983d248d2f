package dev.weir.engine;

import dev.weir.api.Metrics;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Counts;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Health;
import dev.weir.api.report.Retry;
import dev.weir.api.report.Status;
import dev.weir.engine.checkpoint.Stall;
import dev.weir.engine.errors.RecentErrors;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.run.Supervisor;
import dev.weir.engine.schedule.Agent;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import dev.weir.engine.worker.WorkerSetup;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Starts a run's parts, steps its deliveries, keeps its status, and brings it to an end. */
final class Coordinator implements Agent, Supervisor {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long QUIET_TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** How long workers get past the drain deadline to commit and leave, and connections to close. */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Mailbox mailbox = new Mailbox();
  private final Crew crew = new Crew();
  private final CompletableFuture<ExitReport> report = new CompletableFuture<>();
  private final RunContext run;
  private final Connections connections;
  private final StatusBoard board;
  private final Metrics.Gauge watermarkAge;
  private volatile Phase phase = Phase.RUNNING;
  private long deadlineNanos = Long.MAX_VALUE;
  private Status outcome = Status.FINISHED;
  private @Nullable WeirException failure;

  private enum Phase {
    RUNNING,
    DRAINING,
    CLOSING
  }

  Coordinator(
      Plan<?, ?> plan,
      Scheduler scheduler,
      MetricRegistry registry,
      BiConsumer<Health, Counts> onChange) {
    PipelineMetrics metrics = new PipelineMetrics(registry, plan.name());
    run = new RunContext(plan, scheduler, metrics, new RecentErrors(), this);
    connections = new Connections(run, mailbox);
    board = new StatusBoard(run, health -> onChange.accept(health, metrics.counts()));
    watermarkAge =
        metrics.gauge(
            "etl_checkpoint_watermark_age_seconds",
            "How long the oldest polled batch has gone without a commit",
            Map.of());
  }

  // For any thread

  @Override
  public void end(Status status, WeirException cause) {
    // What fails after that has been interrupted, and would hide why the run gave up.
    if (!hasGivenUp()) {
      mailbox.post(() -> ended(status, cause));
    }
  }

  @Override
  public void noteRetry(Object part, @Nullable Retry retry) {
    mailbox.post(() -> board.noteRetry(part, retry));
  }

  @Override
  public boolean hasGivenUp() {
    return phase == Phase.CLOSING;
  }

  void stop() {
    mailbox.post(this::drain);
  }

  Health health() {
    return board.health();
  }

  Counts counts() {
    return run.metrics().counts();
  }

  RecentErrors recentErrors() {
    return run.recentErrors();
  }

  CompletableFuture<ExitReport> report() {
    return report;
  }

  // For the coordinator's thread

  @Override
  public long step(long nowNanos) {
    try {
      mailbox.runTasks();
      if (phase != Phase.CLOSING) {
        connections.step(nowNanos);
        supervise(nowNanos);
      } else if (nowNanos >= deadlineNanos) {
        complete();
      }
    } catch (Throwable e) {
      fail(Errors.INTERNAL_FAILURE.wrap(e));
    }
    // Mail brings all other news at once, but a retry is due by the clock.
    return health().isReady() && !connections.isRetrying() ? QUIET_TICK_NANOS : TICK_NANOS;
  }

  @Override
  public boolean isDone() {
    return report.isDone();
  }

  @Override
  public Mailbox mailbox() {
    return mailbox;
  }

  private void supervise(long nowNanos) {
    watermarkAge.set(crew.watermarkAgeNanos(nowNanos) / 1e9);
    if (phase == Phase.RUNNING && !crew.hasStarted()) {
      WorkerSetup setup = connections.workerSetup();
      if (setup != null) {
        crew.start(setup, () -> mailbox.post(() -> {}));
      }
    } else if (crew.isDone()) {
      close(nowNanos);
    } else if (nowNanos >= deadlineNanos) {
      ended(
          Status.STOPPED,
          Errors.DRAIN_TIMEOUT.because("a worker is blocked in an operator or in the source"));
      close(nowNanos);
    }
    if (phase == Phase.RUNNING) {
      watchHealth(nowNanos);
    }
  }

  private void watchHealth(long nowNanos) {
    Stall stall = crew.oldestStall();
    long stalledLimitNanos = run.tuning().checkpoint().stalledFailAfter().toNanos();
    if (stall != null
        && (!crew.anyLaneCanMove() || nowNanos - stall.sinceNanos() >= stalledLimitNanos)) {
      ended(Status.FAILED, stall.cause());
      return;
    }
    WeirException outage = connections.outage();
    outage = outage != null ? outage : crew.outage();
    outage = outage != null || stall == null ? outage : stall.cause();
    connections.tellSource(outage);
    board.show(
        outage != null ? Status.RECOVERING : crew.isReading() ? Status.RUNNING : Status.STARTING,
        outage);
  }

  private void ended(Status status, WeirException cause) {
    // A real failure says more than the unfinished drain that it has caused in another worker.
    if (failure == null || (outcome == Status.STOPPED && status != Status.STOPPED)) {
      try {
        drain();
      } finally {
        outcome = status;
        failure = cause;
        board.show(Status.DRAINING, cause);
      }
    }
  }

  private void drain() {
    if (phase == Phase.RUNNING) {
      phase = Phase.DRAINING;
      outcome = Status.STOPPED;
      deadlineNanos =
          run.scheduler().nanoTime()
              + run.tuning().checkpoint().drainTimeout().toNanos()
              + GRACE_NANOS;
      board.show(Status.DRAINING, null);
      try {
        connections.drain();
      } finally {
        crew.stop();
      }
    }
  }

  private void close(long nowNanos) {
    phase = Phase.CLOSING;
    deadlineNanos = nowNanos + GRACE_NANOS;
    run.scheduler().interruptOthers();
    run.scheduler()
        .execute(
            () -> {
              connections.close();
              mailbox.post(this::complete);
            });
  }

  private void complete() {
    Counts counts = counts();
    if (failure == null
        && outcome == Status.FINISHED
        && counts.errors() > 0
        && counts.written() == 0) {
      failure = Errors.NOTHING_DELIVERED.because("the run made error records and nothing else");
    }
    board.show(outcome, failure);
    Duration elapsed = Duration.ofNanos(run.scheduler().nanoTime());
    String errorDestination = run.plan().errors().destination().description();
    report.complete(
        new ExitReport(run.pipeline(), outcome, failure, counts, errorDestination, elapsed));
  }
}
