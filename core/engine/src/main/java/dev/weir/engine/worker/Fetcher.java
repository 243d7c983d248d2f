package dev.weir.engine.worker;

import dev.weir.api.Metrics;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.schedule.Scheduler;
import java.time.Duration;
import java.util.function.Predicate;

/** Polls a reader, and hands each polled batch to the {@link BatchProcessor}. */
final class Fetcher {
  private final Scheduler scheduler;
  private final SourceReader reader;
  private final RebalanceHandler rebalances;
  private final BatchProcessor<?> processor;
  private final Metrics.Counter bytesRead;
  private long polledAtNanos;
  private boolean isPolling;
  private boolean hasReaderFailed;

  Fetcher(
      Scheduler scheduler,
      SourceReader reader,
      Metrics.Counter bytesRead,
      RebalanceHandler rebalances,
      BatchProcessor<?> processor) {
    this.scheduler = scheduler;
    this.reader = reader;
    this.rebalances = rebalances;
    this.processor = processor;
    this.bytesRead = bytesRead;
  }

  /** Returns whether a batch came, which is then the processor's current one. */
  boolean poll(Predicate<Lane> wanted, long waitNanos) {
    PolledBatch batch;
    isPolling = true;
    try {
      batch = reader.poll(wanted, Duration.ofNanos(Math.max(0, waitNanos)));
    } catch (Throwable e) {
      hasReaderFailed = true;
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
    if (!hasReaderFailed && nowNanos - polledAtNanos >= Worker.MAX_WAIT_NANOS) {
      poll(_ -> false, 0);
    }
  }

  /** True while the reader's poll is on the stack, so that the reader must not be called. */
  boolean isPolling() {
    return isPolling;
  }

  boolean hasReaderFailed() {
    return hasReaderFailed;
  }

  void noteReaderFailure() {
    hasReaderFailed = true;
  }
}
