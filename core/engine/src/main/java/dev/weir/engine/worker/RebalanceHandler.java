package dev.weir.engine.worker;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.checkpoint.Ledger;
import dev.weir.engine.output.Backpressure;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.run.RunContext;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives up the lanes that a reader loses. The reader calls it from within its poll. */
final class RebalanceHandler implements LaneListener {
  private final RunContext run;
  private final Worker worker;
  private final Outputs outputs;
  private final Ledger ledger;
  private final BatchProcessor<?> processor;

  /** True if lanes were lost while the chain was paused, and so could not be rebuilt. */
  private boolean hasPendingLoss;

  private @Nullable WeirException failure;

  RebalanceHandler(
      RunContext run, Worker worker, Outputs outputs, Ledger ledger, BatchProcessor<?> processor) {
    this.run = run;

    this.worker = worker;
    this.outputs = outputs;
    this.ledger = ledger;
    this.processor = processor;
  }

  @Override
  public Map<Lane, Long> revoking(Set<Lane> lanes) {
    if (!outputs.context.isPaused()) {
      catching(() -> processor.endBatchOf(lanes::contains));
      if (ledger.awaitsDelivery(lanes)) {
        catching(processor::drainHeldRecords);
      }
    }
    catching(() -> awaitDelivery(lanes));
    Map<Lane, Long> offsets = Committer.committable(run, ledger);
    offsets.keySet().retainAll(lanes);
    lost(lanes);
    return offsets;
  }

  /** If undelivered records will be read again, the chain is rebuilt, so that it forgets them. */
  @Override
  public void lost(Set<Lane> lanes) {
    if (outputs.context.isPaused()) {
      ledger.revoke(lanes);
      hasPendingLoss = true;
      return;
    }
    catching(() -> processor.endBatchOf(lanes::contains));
    if (!ledger.revoke(lanes) && !processor.isStopped()) {
      catching(processor::rebuildChain);
    }
  }

  @Override
  public void wake() {
    worker.mailbox().post(() -> {});
  }

  /** Does the part of {@link #lost} that had to wait for the chain's pause to end. */
  void finishPendingLoss() {
    if (hasPendingLoss) {
      hasPendingLoss = false;
      processor.endBatchIfRevoked();
      if (!processor.isStopped()) {
        processor.rebuildChain();
      }
    }
  }

  /** Throws what has failed in a callback, if anything has. Called when the poll has returned. */
  void rethrowFailure() {
    WeirException first = failure;
    if (first != null) {
      failure = null;
      throw first;
    }
  }

  /** Waiting keeps the lanes' next owner from writing duplicates. An outage ends the wait. */
  private void awaitDelivery(Set<Lane> lanes) {
    long deadlineNanos =
        run.scheduler().nanoTime() + run.tuning().checkpoint().drainTimeout().toNanos();
    while (true) {
      worker.mailbox().runTasks();
      long nowNanos = run.scheduler().nanoTime();
      ledger.advance(nowNanos);
      if (!ledger.awaitsDelivery(lanes)) {
        return;
      }
      outputs.sealAll();
      // Sealing also resumes deferred records, which may have had the last holds on their tickets.
      ledger.advance(nowNanos);
      boolean isLate = nowNanos >= Math.min(deadlineNanos, worker.deadlineNanos());
      Backpressure backpressure = outputs.backpressure;
      if (isLate || !backpressure.awaitsSinks() || backpressure.isRecovering()) {
        return;
      }
      run.scheduler().await(worker.mailbox(), Worker.MAX_WAIT_NANOS);
    }
  }

  /** A listener must not throw into the reader, so a failure is kept until the poll returns. */
  private void catching(Runnable work) {
    try {
      work.run();
    } catch (Throwable e) {
      failure = failure == null ? ChainAbort.failureOf(e) : failure;
    }
  }
}
