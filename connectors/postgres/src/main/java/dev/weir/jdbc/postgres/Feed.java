package dev.weir.jdbc.postgres;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.api.source.Change;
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

/**
 * Numbers payloads, and hands them from the fetching thread to the worker in batches, a few at a
 * time. Methods are for the fetching thread unless they say otherwise.
 */
final class Feed {
  private static final int QUEUED_BATCHES = 4;
  private static final int MAX_BATCH_BYTES = 512 << 10;
  private static final int PAUSE_MILLIS = 20;

  /** The objects around a row's bytes: the payload, its change, and a small key. */
  private static final int PAYLOAD_OVERHEAD_BYTES = 200;

  private static final byte[] NO_ROW = {};

  private final Lane lane;
  private final long batchBytes;
  private final BlockingQueue<PolledBatch> batches = new ArrayBlockingQueue<>(QUEUED_BATCHES);
  private final Queue<Milestone> milestones = new ConcurrentLinkedQueue<>();
  private final Cells cells = new Cells();
  private final long deliveredBefore;
  private final long versionShift;
  private List<Payload> payloads = new ArrayList<>();
  private long bytes;
  private long offset;
  private volatile Commit lastRead;
  private volatile boolean ended;
  private volatile boolean closed;

  /** What becomes true once all before an offset is delivered. */
  private record Milestone(long offset, UnaryOperator<Progress> step) {}

  Feed(Lane lane, Progress start, long workerBudgetBytes) {
    this.lane = lane;
    this.batchBytes = Math.min(MAX_BATCH_BYTES, workerBudgetBytes / (4 * QUEUED_BATCHES));
    this.offset = start.offsetAtLsn();
    this.deliveredBefore = start.offset();
    this.versionShift = start.history().versionShift();
    this.lastRead = start.history().lastRead();
  }

  /** The offset of the next payload. */
  long offset() {
    return offset;
  }

  /** Whether an earlier reader has delivered all of the next so many offsets. */
  boolean hasDelivered(int count) {
    return offset + count <= deliveredBefore;
  }

  /**
   * Keeps the newest commit. A resumed run first reads older ones than the last run had reached.
   */
  void noteRead(Commit commit) {
    if (commit.lsn() >= lastRead.lsn()) {
      lastRead = commit;
    }
  }

  void skip(int count) {
    offset += count;
  }

  void add(Origin origin, Change.Operation operation, byte[] row, int length) {
    add(origin, operation, row, length, false);
  }

  void addSuperseded(Origin origin, Change.Operation operation, byte[] row) {
    add(origin, operation, row, row.length, true);
  }

  private void add(
      Origin origin, Change.Operation operation, byte[] row, int length, boolean isSuperseded) {
    if (!hasDelivered(1)) {
      cells.begin(row, 0, length);
      Row key =
          operation == Change.Operation.TRUNCATE ? Columns.NO_KEY : origin.columns().keyOf(cells);
      Change change = new Change(operation, origin.table(), key, origin.version() + versionShift);
      payloads.add(
          new ChangePayload(
              lane, offset, origin.time(), change, origin.columns(), row, length, isSuperseded));
      bytes += row.length + PAYLOAD_OVERHEAD_BYTES;
    }
    offset++;
  }

  void addTruncate(Origin origin) {
    add(origin, Change.Operation.TRUNCATE, NO_ROW, 0);
  }

  /** Has {@code step} applied by the first commit that reaches {@code at}. */
  void mark(long at, UnaryOperator<Progress> step) {
    milestones.add(new Milestone(at, step));
  }

  boolean isEmpty() {
    return payloads.isEmpty();
  }

  boolean isFull() {
    return bytes >= batchBytes;
  }

  /**
   * Ends a batch, even an empty one. While the worker has no room, it keeps calling {@code idle}.
   */
  void handOver(Runnable idle) {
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

  /** Says that the last batch has been handed over. */
  void end() {
    ended = true;
  }

  /** Unwinds the fetching thread once the reader is closed. */
  void requireOpen() {
    if (closed) {
      throw new CancellationException();
    }
  }

  /** For the worker. */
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

  /** For the worker. */
  boolean hasEnded() {
    return ended;
  }

  /** For the worker. */
  boolean isExhausted() {
    return ended && batches.isEmpty();
  }

  /** For the worker: the progress once these offsets are delivered. */
  Progress advance(Progress progress, Map<Lane, Long> nextOffsets) {
    long next = nextOffsets.getOrDefault(lane, progress.offset());
    Progress reached = progress.deliveredUpTo(next, lastRead);
    while (!milestones.isEmpty() && milestones.element().offset <= next) {
      reached = milestones.remove().step.apply(reached);
    }
    return reached;
  }

  /** For the worker. */
  void close() {
    closed = true;
  }
}
