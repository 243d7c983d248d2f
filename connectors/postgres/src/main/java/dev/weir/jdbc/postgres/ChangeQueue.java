package dev.weir.jdbc.postgres;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.api.source.Change;
import dev.weir.api.source.Change.Operation;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.type.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Assigns offsets to changes, and queues them in batches from the fetch thread to the worker. */
final class ChangeQueue {
  private static final int QUEUED_BATCHES = 4;
  private static final int MAX_BATCH_BYTES = 512 << 10;
  private static final int PAUSE_MILLIS = 20;

  /** The heap that a row needs besides its bytes: the payload, its change and a small key. */
  private static final int PAYLOAD_OVERHEAD_BYTES = 200;

  private final Lane lane;
  private final long batchBytes;
  private final BlockingQueue<PolledBatch> batches = new ArrayBlockingQueue<>(QUEUED_BATCHES);
  private final Queue<PendingUpdate> pendingUpdates = new ConcurrentLinkedQueue<>();
  private final CellCursor cells = new CellCursor();
  private final long deliveredBefore;
  private final long versionShift;
  private List<Payload> payloads = new ArrayList<>();
  private long bytes;
  private long offset;
  private volatile PostgresCheckpoint committed;
  private volatile Commit lastRead;
  private volatile boolean ended;
  private volatile boolean closed;

  /** A checkpoint update that applies once everything before {@code offset} is delivered. */
  private record PendingUpdate(long offset, UnaryOperator<PostgresCheckpoint> update) {}

  ChangeQueue(Lane lane, PostgresCheckpoint start, long workerBudgetBytes) {
    this.lane = lane;
    this.batchBytes = Math.min(MAX_BATCH_BYTES, workerBudgetBytes / (4 * QUEUED_BATCHES));
    this.committed = start;
    this.offset = start.offsetAtLsn();
    this.deliveredBefore = start.offset();
    this.versionShift = start.history().versionShift();
    this.lastRead = start.history().lastRead();
  }

  /** The offset of the next payload. */
  long offset() {
    return offset;
  }

  /** Whether an earlier run has already delivered the next {@code count} offsets. */
  boolean hasDelivered(int count) {
    return offset + count <= deliveredBefore;
  }

  /** Remembers the newest commit. A resumed run first rereads older ones. */
  void recordCommit(Commit commit) {
    if (commit.lsn() >= lastRead.lsn()) {
      lastRead = commit;
    }
  }

  /** The LSN of the last checkpoint that the worker has saved. */
  long committedLsn() {
    return committed.lsn();
  }

  void skip(int count) {
    offset += count;
  }

  void add(ChangeOrigin origin, Operation operation, byte[] row, int length, boolean isSuperseded) {
    if (!hasDelivered(1)) {
      cells.begin(row, 0, length);
      Row key =
          operation == Operation.TRUNCATE ? TableColumns.NO_KEY : origin.columns().keyOf(cells);
      Change change = new Change(operation, origin.table(), key, origin.version() + versionShift);
      payloads.add(
          new ChangePayload(
              lane, offset, origin.time(), change, origin.columns(), row, length, isSuperseded));
      bytes += row.length + PAYLOAD_OVERHEAD_BYTES;
    }
    offset++;
  }

  void addTruncate(ChangeOrigin origin) {
    add(origin, Operation.TRUNCATE, new byte[0], 0, /* isSuperseded= */ false);
  }

  /** Applies {@code update} to the checkpoint once the worker commits offset {@code at}. */
  void updateCheckpointAt(long at, UnaryOperator<PostgresCheckpoint> update) {
    pendingUpdates.add(new PendingUpdate(at, update));
  }

  boolean isEmpty() {
    return payloads.isEmpty();
  }

  boolean isFull() {
    return bytes >= batchBytes;
  }

  /** Enqueues the current batch, even if empty. Calls {@code idle} while the queue is full. */
  void flush(Runnable idle) {
    PolledBatch batch = new PolledBatch(lane, payloads, Math.max(offset, deliveredBefore), bytes);
    payloads = new ArrayList<>(payloads.size());
    bytes = 0;
    try {
      requireOpen();
      while (!batches.offer(batch, PAUSE_MILLIS, MILLISECONDS)) {
        requireOpen();
        idle.run();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  void end() {
    ended = true;
  }

  /** Ends the fetch thread with a {@link CancellationException} once the reader is closed. */
  void requireOpen() {
    if (closed) {
      throw new CancellationException();
    }
  }

  // The worker calls the methods below.

  @Nullable PolledBatch take(Predicate<Lane> wanted, Duration maxWait) {
    try {
      if (wanted.test(lane)) {
        return batches.poll(maxWait.toNanos(), TimeUnit.NANOSECONDS);
      }
      Thread.sleep(maxWait);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  boolean hasEnded() {
    return ended;
  }

  boolean isExhausted() {
    return ended && batches.isEmpty();
  }

  /**
   * Saves the checkpoint before the fetch thread may confirm it. A slot that is ahead of the file
   * therefore means lost changes.
   */
  void commit(Map<Lane, Long> nextOffsets, PostgresCheckpointFile file) {
    long next = nextOffsets.getOrDefault(lane, committed.offset());
    PostgresCheckpoint reached = committed.deliveredUpTo(next, lastRead);
    while (!pendingUpdates.isEmpty() && pendingUpdates.element().offset <= next) {
      reached = pendingUpdates.remove().update.apply(reached);
    }
    file.save(reached);
    committed = reached;
  }

  void close() {
    closed = true;
  }
}
