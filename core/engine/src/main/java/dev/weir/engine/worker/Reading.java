package dev.weir.engine.worker;

import dev.weir.api.Metrics;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.checkpoint.Ledger;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.run.Resources;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import dev.weir.toolkit.source.NothingToRead;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One reader's life, from the last commit until it is closed: polling, commits and rebalances. */
final class Reading implements LaneListener {
  /** The longest that a worker leaves its mailbox, or its reader, alone. */
  static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final long BUSY_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private static final long LONG_HOLD_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final RunContext run;
  private final Scheduler scheduler;
  private final Mailbox mailbox;
  private final Outputs outputs;
  private final Ledger ledger;
  private final Pump<?, ?> pump;

  private final Worker worker;
  private final Pauses pauses;
  private final Metrics.Counter bytesRead;
  private final Metrics.Counter commits;
  private final SourceReader reader;
  private final boolean takesRequests;

  private long polledAtNanos;
  private long commitAtNanos;
  private boolean isPolling;
  private boolean lostLanesInPause;
  private boolean readerFailed;
  private boolean warnedOfHold;
  private boolean stoppedReading;
  private @Nullable WeirException failedInRebalance;

  /** Opens the reader last, so that a pipeline that cannot run never joins a group. Blocks. */
  Reading(WorkerSetup setup, int number, Worker worker, Outputs outputs) {
    this.run = setup.run();
    this.scheduler = run.scheduler();
    this.mailbox = worker.mailbox();
    this.outputs = outputs;
    this.worker = worker;
    this.takesRequests = run.plan().takesRequests();
    this.ledger = new Ledger(setup.limits(), outputs.budget());
    this.bytesRead =
        run.metrics().counter("etl_source_bytes_total", "Bytes polled, roughly", Map.of());
    this.commits =
        run.metrics().counter("etl_checkpoint_commits_total", "Commits of positions", Map.of());
    this.pump = new Pump<>(setup, run.plan(), outputs, ledger);
    this.pauses = new Pauses(run, worker, this, outputs);
    outputs.cursor().pauseWith(pauses);
    this.commitAtNanos = scheduler.nanoTime() + run.tuning().checkpoint().interval().toNanos();
    try {
      this.reader =
          run.plan().mode() == Mode.CHECK
              ? new NothingToRead()
              : setup.source().openReader(number, this);
    } catch (Throwable e) {
      Resources.close(pump);
      throw e;
    }
  }

  /** One step of normal running. Returns the nanoseconds for which there is nothing more to do. */
  long read(long nowNanos) {
    beginStep(nowNanos);
    long untilNanos = Math.min(outputs.step(nowNanos), nowNanos + MAX_WAIT_NANOS);
    commitIfDue(nowNanos);
    if (pump.isBusy()) {
      pump.cutIfTakenBefore(
          nowNanos - Math.max(MAX_WAIT_NANOS, run.tuning().checkpoint().interval().toNanos() / 4));
    } else {
      outputs.makeRoom();
      if (takesRequests || reader.awaitsCommit()) {
        emptyStages();
        outputs.sealForIdleSinks();
      }
    }
    if (!outputs.hasRoom()) {
      stayInGroup(nowNanos);
      return untilNanos - nowNanos;
    }
    if (pump.isBusy()) {
      boolean progressed = pump.resume(nowNanos);
      if (pump.isBusy()) {
        stayInGroup(nowNanos);
      }
      return progressed ? 0 : BUSY_WAIT_NANOS;
    }
    boolean exhausted = reader.isExhausted();
    if (exhausted || run.plan().mode().isReplay()) {
      outputs.sealAll();
    }
    boolean wakesWorker = takesRequests || reader.hasWindow();
    if (poll(ledger::canMove, exhausted || wakesWorker ? 0 : untilNanos - nowNanos)) {
      return 0;
    }
    return reader.isExhausted() && !exhausted ? 0 : untilNanos - scheduler.nanoTime();
  }

  private void beginStep(long nowNanos) {
    pauses.beginStep(nowNanos);
    if (lostLanesInPause) {
      lostLanesInPause = false;
      pump.leaveIfWithdrawn();
      if (!stoppedReading) {
        pump.rebuildChain();
      }
    }
  }

  void commitIfDue(long nowNanos) {
    ledger.advance(nowNanos);
    if (nowNanos >= commitAtNanos || reader.hasWindow()) {
      commit();
      commitAtNanos = scheduler.nanoTime() + run.tuning().checkpoint().interval().toNanos();
      if (!warnedOfHold && ledger.groupAgeNanos(nowNanos) >= LONG_HOLD_NANOS) {
        warnedOfHold = true;
        LOG.log(
            Level.WARNING,
            () ->
                run.pipeline()
                    + ": nothing has been committed for a minute, since a stage holds records."
                    + " A stage that has drain() says in isHolding() when it holds none.");
      }
    }
  }

  /** Drains the stages that hold records, when the source needs a commit to go on. */
  private void emptyStages() {
    if (ledger.isGroupOpen()) {
      pump.rebuildChain();
    }
  }

  /**
   * Whether a finite source has been read to its end, and the sinks have answered for all of it.
   */
  boolean isAtEnd() {
    if (pump.isBusy() || !reader.isExhausted()) {
      return false;
    }
    // A server with a window may have more, which it sends only after the last commit.
    if (reader.hasWindow()) {
      emptyStages();
    }
    outputs.sealAll();
    return !outputs.isBusy() && (!reader.hasWindow() || (commit() && reader.isExhausted()));
  }

  /**
   * One step of winding down: nothing more is read, and all that has been is sent off.
   *
   * @return whether the sinks have answered for everything
   */
  boolean settle(long nowNanos) {
    beginStep(nowNanos);
    if (!stoppedReading && finishesRequest(nowNanos)) {
      return false;
    }
    if (!stoppedReading) {
      stoppedReading = true;
      pump.leave(_ -> true);
      pump.drain();
    }
    outputs.sealAll();
    stayInGroup(nowNanos);
    return !outputs.isBusy();
  }

  /** A request is processed whole, if the sinks allow. Returns whether one is still in hand. */
  private boolean finishesRequest(long nowNanos) {
    if (!takesRequests || !pump.isBusy() || outputs.isRecovering() || pump.outage() != null) {
      return false;
    }
    if (outputs.hasRoom()) {
      pump.resume(nowNanos);
    }
    return pump.isBusy();
  }

  /** Commits all that is delivered. Returns false if that is worth trying again. */
  boolean commit() {
    ledger.advance(scheduler.nanoTime());
    Map<Lane, Long> offsets = committable();
    if (offsets.isEmpty()) {
      return true;
    }
    try {
      if (!reader.commit(offsets)) {
        return readerFailed;
      }
    } catch (Throwable e) {
      if (readerFailed) {
        return true;
      }
      readerFailed = true;
      throw e;
    }
    ledger.committed();
    commits.add(1);
    return true;
  }

  /** Whether the reader is calling back, and so must not be called. */
  boolean isPolling() {
    return isPolling;
  }

  boolean anyLaneCanMove() {
    return !reader.commitsLanesInOrder() && ledger.anyCanMove();
  }

  Ledger ledger() {
    return ledger;
  }

  Pump<?, ?> pump() {
    return pump;
  }

  void close() {
    ledger.withdrawAll();
    Resources.close(reader);
    Resources.close(pump);
  }

  @Override
  public Map<Lane, Long> revoking(Set<Lane> lanes) {
    if (!outputs.cursor().isPaused()) {
      guard(() -> pump.leave(lanes::contains));
      if (ledger.awaitsDelivery(lanes)) {
        guard(this::emptyStages);
      }
    }
    guard(() -> awaitDelivery(lanes));
    Map<Lane, Long> offsets = committable();
    offsets.keySet().retainAll(lanes);
    lost(lanes);
    return offsets;
  }

  @Override
  public void lost(Set<Lane> lanes) {
    if (outputs.cursor().isPaused()) {
      ledger.remove(lanes);
      lostLanesInPause = true;
      return;
    }
    guard(() -> pump.leave(lanes::contains));
    if (!ledger.remove(lanes) && !stoppedReading) {
      guard(pump::rebuildChain);
    }
  }

  @Override
  public void wake() {
    mailbox.post(() -> {});
  }

  private Map<Lane, Long> committable() {
    return run.supervisor().hasGivenUp() ? new HashMap<>() : ledger.committable();
  }

  /** Waiting spares the next owner from writing the same records, but not through an outage. */
  private void awaitDelivery(Set<Lane> lanes) {
    long deadlineNanos = scheduler.nanoTime() + run.tuning().checkpoint().drainTimeout().toNanos();
    while (true) {
      mailbox.runTasks();
      long nowNanos = scheduler.nanoTime();
      ledger.advance(nowNanos);
      if (!ledger.awaitsDelivery(lanes)) {
        return;
      }
      outputs.sealAll();
      // That also sends on postponed records, which may be the last that their batches wait for.
      ledger.advance(nowNanos);
      boolean late = nowNanos >= Math.min(deadlineNanos, worker.deadlineNanos());
      if (late || !outputs.isBusy() || outputs.isRecovering()) {
        return;
      }
      scheduler.await(mailbox, MAX_WAIT_NANOS);
    }
  }

  /** A listener must not throw into the reader, so the failure waits until the poll returns. */
  private void guard(Runnable work) {
    try {
      work.run();
    } catch (Throwable e) {
      failedInRebalance = failedInRebalance == null ? Halt.failureOf(e) : failedInRebalance;
    }
  }

  void stayInGroup(long nowNanos) {
    if (!readerFailed && nowNanos - polledAtNanos >= MAX_WAIT_NANOS) {
      poll(_ -> false, 0);
    }
  }

  /** Returns whether a batch came, which the pump then has in hand. */
  private boolean poll(Predicate<Lane> wanted, long waitNanos) {
    PolledBatch batch;
    isPolling = true;
    try {
      batch = reader.poll(wanted, Duration.ofNanos(Math.max(0, waitNanos)));
    } catch (Throwable e) {
      readerFailed = true;
      throw failedInRebalance == null ? Halt.failureOf(e) : takeFailure(failedInRebalance);
    } finally {
      isPolling = false;
    }
    polledAtNanos = scheduler.nanoTime();
    if (failedInRebalance != null) {
      throw takeFailure(failedInRebalance);
    }
    if (batch == null) {
      return false;
    }
    if (pump.isBusy() || stoppedReading) {
      throw Errors.INTERNAL_FAILURE.because("the source gave data of a lane that is paused");
    }
    bytesRead.add(batch.retainedBytes());
    pump.accept(batch, polledAtNanos);
    return true;
  }

  private WeirException takeFailure(WeirException failure) {
    failedInRebalance = null;
    return failure;
  }
}
