package dev.weir;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Counts;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Health;
import dev.weir.api.report.RecentErrors;
import dev.weir.api.report.Status;
import dev.weir.engine.Engine;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.Resources;
import dev.weir.engine.schedule.ThreadScheduler;
import dev.weir.process.AdminPort;
import dev.weir.process.BugTrace;
import dev.weir.process.Probes;
import dev.weir.process.StateDirectory;
import dev.weir.toolkit.net.BlockingHttpServer;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a pipeline. Thread-safe. Closing it stops the run and waits for its end. */
public final class RunningPipeline implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final Engine engine;
  final MetricRegistry metrics = new MetricRegistry();
  private final Instant startedAt = Instant.now();
  private final @Nullable StateDirectory state;
  private final @Nullable BlockingHttpServer listener;
  private volatile CompletableFuture<ExitReport> report;
  private final Consumer<WeirException> locator;
  private final Set<WeirException> located = new HashSet<>();

  /** Starts a check, a preview or a replay. None has a port, a lock or a history. */
  RunningPipeline(Plan<?, ?> plan) {
    this(plan, null, _ -> {}, _ -> {});
  }

  RunningPipeline(
      Plan<?, ?> plan,
      @Nullable InetSocketAddress listen,
      Consumer<Path> prepareState,
      Consumer<WeirException> locator) {
    this.locator = locator;
    Resources opened = new Resources();
    this.state =
        plan.mode() == Mode.RUN ? opened.add(StateDirectory.lock(plan.stateDirectory())) : null;
    try {
      this.listener = listen == null ? null : opened.add(AdminPort.bind(listen, null));
      this.engine = startEngine(plan, prepareState);
      if (listener != null) {
        listener.serve(new Probes(() -> Probes.Readiness.of(engine.health()), metrics::scrape));
      }
    } catch (RuntimeException e) {
      opened.closeAll();
      throw e;
    }
    this.report = engine.report().whenComplete((ended, _) -> ended(ended));
  }

  private Engine startEngine(Plan<?, ?> plan, Consumer<Path> prepareState) {
    record(Status.STARTING, null, Counts.ZERO);
    try {
      prepareState.accept(plan.stateDirectory());
      return Engine.start(plan, new ThreadScheduler(plan.name()), metrics, this::changed);
    } catch (RuntimeException e) {
      record(Status.FAILED, Errors.INTERNAL_FAILURE.wrap(e), Counts.ZERO);
      throw e;
    }
  }

  /** Logs the run's failure, for a caller who may never read the report. */
  RunningPipeline loggingFailure() {
    report = report.whenComplete((ended, _) -> logFailure(ended));
    return this;
  }

  private static void logFailure(ExitReport ended) {
    WeirException failure = ended.failure();
    if (failure != null) {
      LOG.log(Level.ERROR, ended.pipeline() + " " + ended.status() + ": " + failure.getMessage());
    }
  }

  /** Records a change of status, except the run's end, which {@link #ended} records. */
  private void changed(Health health, Counts counts) {
    boolean isEnding = health.status() == Status.DRAINING && health.cause() != null;
    if (!health.status().isFinal() && !isEnding) {
      record(health.status(), health.cause(), counts);
    }
  }

  private void ended(ExitReport ended) {
    try (state;
        listener) {
      locate(ended.failure());
      if (state != null && ended.failure() != null) {
        BugTrace.save(ended.failure(), state.path());
      }
      record(ended.status(), ended.failure(), ended.counts());
    }
  }

  /** Adds the file and line to a failure, once, because failures are not thread-safe. */
  private synchronized void locate(@Nullable WeirException failure) {
    if (failure != null && located.add(failure)) {
      locator.accept(failure);
    }
  }

  private void record(Status status, @Nullable WeirException cause, Counts counts) {
    if (state != null) {
      FailureSummary summary = cause == null ? null : FailureSummary.of(cause);
      new History(state.path())
          .append(new HistoryEntry(startedAt, Instant.now(), status, summary, counts));
    }
  }

  /** When the run started. This also identifies it in the pipeline's {@link History}. */
  public Instant startedAt() {
    return startedAt;
  }

  public Status status() {
    return health().status();
  }

  /** The status is final only once the run has ended, and has unlocked its state folder. */
  public Health health() {
    Health health = engine.health();
    if (health.status() == Status.DRAINING || health.status().isFinal()) {
      locate(health.cause());
    }
    return health.status().isFinal() && !report.isDone()
        ? new Health(Status.DRAINING, health.since(), health.cause(), null)
        : health;
  }

  /** The totals so far. */
  public Counts counts() {
    return engine.counts();
  }

  Optional<String> generalPathReason() {
    return Optional.ofNullable(engine.generalPathReason());
  }

  /** Each stage's latest error records, even if they are discarded. */
  public RecentErrors recentErrors() {
    return engine.recentErrors();
  }

  /** The current values of the run's metrics, for a program that serves them itself. */
  public MetricSnapshots metrics() {
    return metrics.scrape();
  }

  /** Where the probes are served, if they are. */
  public Optional<InetSocketAddress> address() {
    return Optional.ofNullable(listener).map(BlockingHttpServer::address);
  }

  /** Asks the run to deliver and commit what it has read, and to end. Returns at once. */
  public void stop() {
    engine.stop();
  }

  /** Waits for the run to end. An interrupt stops the run, and the interrupt flag stays set. */
  public ExitReport await() {
    try {
      return report.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      stop();
      return report.join();
    } catch (ExecutionException e) {
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
  }

  /** Completes when the run has ended, in whatever way, and has unlocked its state folder. */
  public CompletableFuture<ExitReport> report() {
    return report.copy();
  }

  @Override
  public void close() {
    stop();
    await();
  }
}
