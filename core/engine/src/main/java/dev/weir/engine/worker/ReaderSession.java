package dev.weir.engine.worker;

import dev.weir.api.Metrics;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.checkpoint.Ledger;
import dev.weir.engine.output.Backpressure;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.run.Resources;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Scheduler;
import dev.weir.toolkit.source.NothingToRead;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * A worker's loop for one {@link SourceReader}, which reads from the last commit on. Each {@link
 * #step} seals the batches that are due, commits what is delivered, and then either processes the
 * current polled batch or fetches the next one.
 */
final class ReaderSession {
  /** How long to wait while the current batch cannot go on, as when its schema is being fetched. */
  private static final long BLOCKED_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  final Ledger ledger;
  final BatchProcessor<?> processor;
  final Committer committer;

  private final Scheduler scheduler;
  private final InputMode mode;
  private final Outputs outputs;
  private final Backpressure backpressure;
  private final RebalanceHandler rebalances;
  private final SourceReader reader;
  private final Metrics.Counter bytesRead;
  private final NestedLoop nestedLoop;

  /** A batch that takes longer is split, so that its first part can be committed. */
  private final long maxBatchNanos;

  private long polledAtNanos;
  private boolean isPolling;

  /** Opens the reader last, so that a pipeline that cannot run never joins a group. Blocks. */
  ReaderSession(WorkerSetup setup, Worker worker, Outputs outputs, Routing routing) {
    RunContext run = setup.run();
    this.scheduler = run.scheduler();
    this.mode = setup.mode();
    this.outputs = outputs;
    this.backpressure = outputs.backpressure;
    this.maxBatchNanos =
        Math.max(Worker.MAX_WAIT_NANOS, run.tuning().checkpoint().interval().toNanos() / 4);
    this.bytesRead =
        run.metrics().counter("etl_source_bytes_total", "Bytes polled, roughly", Map.of());

    Metrics.Counter commits =
        run.metrics().counter("etl_checkpoint_commits_total", "Commits of positions", Map.of());
    this.ledger = new Ledger(setup.errorCounts(), outputs.budget);
    this.processor = new BatchProcessor<>(setup, run.plan(), outputs, routing, ledger);
    this.rebalances = new RebalanceHandler(run, worker, outputs, ledger, processor);
    try {
      this.reader =
          run.plan().mode() == Mode.CHECK
              ? new NothingToRead()
              : setup.source().openReader(worker.number, rebalances);
    } catch (Throwable e) {
      Resources.close(processor);
      throw e;
    }
    this.committer = new Committer(run, reader, ledger, commits);
    this.nestedLoop = new NestedLoop(run, worker, outputs, this);
    outputs.context.setPauseHandler(nestedLoop);
  }

  /** One step of normal running. Returns the nanoseconds for which there is nothing more to do. */
  long step(long nowNanos) {
    beginStep(nowNanos);
    long untilNanos = Math.min(outputs.sealDue(nowNanos), nowNanos + Worker.MAX_WAIT_NANOS);
    committer.commitIfDue(nowNanos);
    if (processor.isBusy()) {
      processor.splitIfStartedBefore(nowNanos - maxBatchNanos);
    } else {
      sealEarlyIfNeeded();
    }
    if (!backpressure.hasRoom()) {
      keepAlive(nowNanos);
      return untilNanos - nowNanos;
    }
    return processor.isBusy() ? process(nowNanos) : fetch(nowNanos, untilNanos);
  }

  private void beginStep(long nowNanos) {
    nestedLoop.beginStep(nowNanos);
    rebalances.finishPendingLoss();
  }

  private void sealEarlyIfNeeded() {
    if (backpressure.needsSeal()) {
      outputs.sealAll();
    }
    if (mode.isInteractive() || reader.awaitsCommit()) {
      processor.drainHeldRecords();
      outputs.sealForIdleSinks();
    }
  }

  private long process(long nowNanos) {
    boolean progressed = processor.process(nowNanos);
    if (processor.isBusy()) {
      keepAlive(nowNanos);
    }
    return progressed ? 0 : BLOCKED_WAIT_NANOS;
  }

  private long fetch(long nowNanos, long untilNanos) {
    boolean wasExhausted = reader.isExhausted();
    if (wasExhausted || mode.sealsAfterEachBatch()) {
      outputs.sealAll();
    }
    boolean readerWakesWorker = mode.isInteractive() || reader.hasWindow();
    long waitNanos = wasExhausted || readerWakesWorker ? 0 : untilNanos - nowNanos;
    if (poll(ledger::canAdvance, waitNanos) || (reader.isExhausted() && !wasExhausted)) {
      return 0;
    }
    return untilNanos - scheduler.nanoTime();
  }

  /** Returns whether a batch came, which is then the processor's current one. */
  private boolean poll(Predicate<Lane> wanted, long waitNanos) {
    PolledBatch batch;
    isPolling = true;
    try {
      batch = reader.poll(wanted, Duration.ofNanos(Math.max(0, waitNanos)));
    } catch (Throwable e) {
      committer.noteReaderFailure();
      rebalances.rethrowFailure();
      throw ChainAbort.failureOf(e);
    } finally {
      isPolling = false;
    }
    polledAtNanos = scheduler.nanoTime();
    rebalances.rethrowFailure();
    if (batch == null) {
      return false;
    }
    if (processor.isBusy() || processor.isStopped()) {
      throw Errors.INTERNAL_FAILURE.because("the source gave data of a lane that is paused");
    }
    bytesRead.add(batch.retainedBytes());
    processor.accept(batch, polledAtNanos);
    return true;
  }

  /** Polls now and then with every lane paused, so that the reader stays in its consumer group. */
  void keepAlive(long nowNanos) {
    if (!committer.hasReaderFailed() && nowNanos - polledAtNanos >= Worker.MAX_WAIT_NANOS) {
      poll(_ -> false, 0);
    }
  }

  /** True while the reader's poll is on the stack, so that the reader must not be called. */
  boolean isPolling() {
    return isPolling;
  }

  /** True once a finite source is read to its end, and the sinks have answered for all of it. */
  boolean isAtEnd() {
    if (processor.isBusy() || !reader.isExhausted()) {
      return false;
    }
    // A server with a window may have more, which it sends only after the last commit.
    if (reader.hasWindow()) {
      processor.drainHeldRecords();
    }
    outputs.sealAll();
    return !backpressure.awaitsSinks()
        && (!reader.hasWindow() || (committer.commit() && reader.isExhausted()));
  }

  /**
   * One step of shutting down: nothing more is fetched, and all processed records are sent.
   *
   * @return true once the sinks have answered for everything
   */
  boolean drain(long nowNanos) {
    beginStep(nowNanos);
    if (!processor.isStopped()) {
      if (continueAwaitedBatch(nowNanos)) {
        return false;
      }
      processor.stop();
    }
    outputs.sealAll();
    keepAlive(nowNanos);
    return !backpressure.awaitsSinks();
  }

  /** Finishes a batch that someone waits for, if the sinks allow. True while more is left. */
  private boolean continueAwaitedBatch(long nowNanos) {
    if (!mode.isInteractive()
        || !processor.isBusy()
        || backpressure.isRecovering()
        || processor.outage() != null) {
      return false;
    }
    if (backpressure.hasRoom()) {
      processor.process(nowNanos);
    }
    return processor.isBusy();
  }

  boolean anyLaneCanAdvance() {
    return !reader.commitsLanesInOrder() && ledger.anyCanAdvance();
  }

  void close() {
    processor.publishCounts();
    ledger.close();
    Resources.close(reader);
    Resources.close(processor);
  }
}
