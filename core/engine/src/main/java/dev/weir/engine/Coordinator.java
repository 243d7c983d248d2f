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
import dev.weir.engine.errors.RecentErrorBuffer;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.run.Supervisor;
import dev.weir.engine.schedule.Agent;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import dev.weir.engine.worker.Worker;
import dev.weir.engine.worker.WorkerSetup;
import dev.weir.engine.worker.WorkerState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator thread of a run. It connects the source and the sinks, starts the workers, steps
 * the deliveries, publishes the status, and ends the run.
 */
final class Coordinator implements Agent, Supervisor {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long QUIET_TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** How long workers get past the drain deadline to commit and leave, and connections to close. */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);

  final RunContext run;
  final CompletableFuture<ExitReport> report = new CompletableFuture<>();

  private final Mailbox mailbox = new Mailbox();
  private final List<Worker> workers = new ArrayList<>();
  private final Connections connections;
  private final StatusPublisher statusPublisher;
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
    run = new RunContext(plan, scheduler, metrics, new RecentErrorBuffer(), this);
    connections = new Connections(run, mailbox);
    statusPublisher = new StatusPublisher(run, health -> onChange.accept(health, metrics.counts()));
    watermarkAge =
        metrics.gauge(
            "etl_checkpoint_watermark_age_seconds",
            "How long the oldest polled batch has gone without a commit",
            Map.of());
  }

  // For any thread

  @Override
  public void end(Status status, WeirException cause) {
    // After the run has given up, a failure comes from an interrupt, and would hide the real cause.
    if (!hasGivenUp()) {
      mailbox.post(() -> ended(status, cause));
    }
  }

  @Override
  public void reportRetry(Object part, @Nullable Retry retry) {
    mailbox.post(() -> statusPublisher.reportRetry(part, retry));
  }

  @Override
  public boolean hasGivenUp() {
    return phase == Phase.CLOSING;
  }

  void stop() {
    mailbox.post(this::drain);
  }

  Health health() {
    return statusPublisher.health();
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
    // Every other event arrives by mail and wakes the thread, but a retry is due by the clock.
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
    WorkerState all =
        workers.stream().map(Worker::state).reduce(WorkerState::and).orElse(WorkerState.STARTING);
    watermarkAge.set(Math.max(0, nowNanos - all.oldestUncommittedNanos()) / 1e9);
    if (phase == Phase.RUNNING && workers.isEmpty()) {
      startWorkersIfConnected();
    } else if (workers.stream().allMatch(Worker::isDone)) {
      close(nowNanos);
    } else if (nowNanos >= deadlineNanos) {
      ended(
          Status.STOPPED,
          Errors.DRAIN_TIMEOUT.because("a worker is blocked in an operator or in the source"));
      close(nowNanos);
    }
    if (phase == Phase.RUNNING) {
      updateHealth(all, nowNanos);
    }
  }

  private void startWorkersIfConnected() {
    WorkerSetup setup = connections.workerSetup();
    for (int number = 0; setup != null && number < run.workers(); number++) {
      workers.add(new Worker(setup, number, () -> mailbox.post(() -> {})));
      run.scheduler().start("worker-" + number, workers.getLast());
    }
  }

  private void updateHealth(WorkerState all, long nowNanos) {
    Stall stall = all.stall();
    long stalledLimitNanos = run.tuning().checkpoint().stalledFailAfter().toNanos();
    if (stall != null
        && (!all.anyLaneCanAdvance() || nowNanos - stall.sinceNanos() >= stalledLimitNanos)) {
      ended(Status.FAILED, stall.cause());
      return;
    }
    WeirException outage = connections.outage();
    outage = outage != null ? outage : all.outage();
    outage = outage != null || stall == null ? outage : stall.cause();
    connections.reportOutageToSource(outage);
    statusPublisher.publish(
        outage != null
            ? Status.RECOVERING
            : all.hasOpenedReader() ? Status.RUNNING : Status.STARTING,
        outage);
  }

  private void ended(Status status, WeirException cause) {
    // A real failure replaces the drain timeout that it has caused in another worker.
    if (failure == null || (outcome == Status.STOPPED && status != Status.STOPPED)) {
      try {
        drain();
      } finally {
        outcome = status;
        failure = cause;
        statusPublisher.publish(Status.DRAINING, cause);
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
      statusPublisher.publish(Status.DRAINING, null);
      try {
        connections.drain();
      } finally {
        workers.forEach(Worker::stop);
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
    Counts counts = run.metrics().counts();
    if (failure == null
        && outcome == Status.FINISHED
        && counts.errors() > 0
        && counts.written() == 0) {
      failure = Errors.NOTHING_DELIVERED.because("the run made error records and nothing else");
    }
    statusPublisher.publish(outcome, failure);
    Duration elapsed = Duration.ofNanos(run.scheduler().nanoTime());
    String errorDestination = run.plan().errors().destination().description();
    report.complete(
        new ExitReport(run.pipeline(), outcome, failure, counts, errorDestination, elapsed));
  }
}
