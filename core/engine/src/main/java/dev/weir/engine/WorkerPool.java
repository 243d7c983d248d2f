package dev.weir.engine;

import dev.weir.api.error.WeirException;
import dev.weir.engine.checkpoint.Stall;
import dev.weir.engine.worker.Worker;
import dev.weir.engine.worker.WorkerSetup;
import dev.weir.engine.worker.WorkerState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The workers of a run, as the coordinator sees them. */
final class WorkerPool {
  private final List<Worker> workers = new ArrayList<>();

  /** {@code onChange} is called, on a worker's thread, when its health changes or it is done. */
  void start(WorkerSetup setup, Runnable onChange) {
    for (int number = 0; number < setup.run().workers(); number++) {
      Worker worker = new Worker(setup, number, onChange);
      workers.add(worker);
      setup.run().scheduler().start("worker-" + number, worker);
    }
  }

  void stop() {
    workers.forEach(Worker::stop);
  }

  boolean isStarted() {
    return !workers.isEmpty();
  }

  boolean isDone() {
    return workers.stream().allMatch(Worker::isDone);
  }

  boolean haveOpenedReaders() {
    return isStarted() && states().allMatch(WorkerState::hasOpenedReader);
  }

  /** Why a worker cannot read, or null. */
  @Nullable WeirException outage() {
    return states().map(WorkerState::outage).filter(Objects::nonNull).findFirst().orElse(null);
  }

  @Nullable Stall oldestStall() {
    Stall oldest = null;
    for (Worker worker : workers) {
      oldest = Stall.older(oldest, worker.state().stall());
    }
    return oldest;
  }

  boolean anyLaneCanAdvance() {
    return states().anyMatch(WorkerState::anyLaneCanAdvance);
  }

  /** How long the oldest polled batch has gone without a commit. */
  long watermarkAgeNanos(long nowNanos) {
    return Math.max(
        0,
        nowNanos - states().mapToLong(WorkerState::oldestUncommittedNanos).min().orElse(nowNanos));
  }

  private Stream<WorkerState> states() {
    return workers.stream().map(Worker::state);
  }
}
