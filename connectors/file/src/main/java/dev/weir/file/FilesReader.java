package dev.weir.file;

import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import dev.weir.file.InputFile.Batch;
import dev.weir.file.InputFile.PendingCommit;
import dev.weir.toolkit.source.ReadAhead;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The worker's side: polls the reading thread's batches, commits them, and moves files. */
final class FilesReader implements SourceReader {
  private final ReadAhead<Batch> readAhead;
  private final FileTracker tracker;
  private final @Nullable Checkpoint checkpoint;
  private final @Nullable FileMover mover;
  private final LaneListener listener;
  private final boolean follows;

  /** The lanes with batches that are not committed, in the order in which they were read. */
  private final Map<Lane, Uncommitted> uncommitted = new LinkedHashMap<>();

  // When following, the lanes of forgotten files are revoked. Otherwise the engine would keep every
  // lane for ever.
  private final Map<Lane, TrackedFile> openLanes = new HashMap<>();
  private final Set<Lane> lanesToRevoke = new HashSet<>();

  FilesReader(
      ReadAhead<Batch> readAhead,
      FileTracker tracker,
      @Nullable Checkpoint checkpoint,
      @Nullable FileMover mover,
      LaneListener listener,
      boolean follows) {
    this.readAhead = readAhead;
    this.tracker = tracker;
    this.checkpoint = checkpoint;
    this.mover = mover;
    this.listener = listener;
    this.follows = follows;
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    if (!lanesToRevoke.isEmpty()) {
      listener.revoking(Set.copyOf(lanesToRevoke));
      lanesToRevoke.clear();
    }
    Batch batch = readAhead.peek(maxWait);
    if (batch == null) {
      return null;
    }
    Lane lane = batch.polled().lane();
    if (!wanted.test(lane)) {
      // The batches of later files wait too, which keeps the files in order.
      LockSupport.parkNanos(maxWait.toNanos());
      return null;
    }
    readAhead.take(1);
    uncommitted.computeIfAbsent(lane, _ -> new Uncommitted()).pending.addLast(batch.commit());
    if (follows) {
      openLanes.put(lane, batch.commit().file());
    }
    return batch.polled();
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    List<PendingCommit> wholeFiles = new ArrayList<>();
    boolean mayCommit = true;
    for (Map.Entry<Lane, Uncommitted> entry : uncommitted.entrySet()) {
      Uncommitted lane = entry.getValue();
      lane.delivered = nextOffsets.getOrDefault(entry.getKey(), lane.delivered);
      if (mayCommit) {
        lane.commit(wholeFiles);
        // A file is committed only after the files before it, so that the next run keeps their
        // order.
        mayCommit = follows || lane.pending.isEmpty();
      }
    }
    uncommitted.values().removeIf(lane -> lane.pending.isEmpty());
    if (checkpoint != null) {
      store(checkpoint, wholeFiles);
    }
    collectForgottenLanes();
    return true;
  }

  /** After a crash at any point, a file is either moved or known to be delivered. */
  private void store(Checkpoint checkpoint, List<PendingCommit> wholeFiles) {
    checkpoint.save(tracker.entries());
    if (mover != null && !wholeFiles.isEmpty()) {
      mover.moveAll(wholeFiles).forEach(tracker::forget);
      checkpoint.save(tracker.entries());
    }
  }

  private void collectForgottenLanes() {
    openLanes.forEach(
        (lane, file) -> {
          if (!tracker.knows(file) && !uncommitted.containsKey(lane)) {
            lanesToRevoke.add(lane);
          }
        });
    lanesToRevoke.forEach(openLanes::remove);
  }

  @Override
  public boolean commitsLanesInOrder() {
    return !follows;
  }

  @Override
  public boolean isExhausted() {
    return readAhead.hasEnded();
  }

  @Override
  public void close() {
    readAhead.stop();
  }

  /** One lane's polled batches that are not committed yet. */
  private static final class Uncommitted {
    final Deque<PendingCommit> pending = new ArrayDeque<>();

    /** The offset that the engine has reported as delivered, or -1 once that is applied. */
    long delivered = -1;

    /** Applies {@link #delivered} to the file's progress, and adds the file if it is complete. */
    void commit(List<PendingCommit> wholeFiles) {
      PendingCommit lastDelivered = null;
      while (!pending.isEmpty() && pending.getFirst().nextOffset() <= delivered) {
        lastDelivered = pending.removeFirst();
      }
      if (lastDelivered != null && lastDelivered.nextOffset() == delivered) {
        lastDelivered.file().committed = lastDelivered.progress();
        if (pending.isEmpty() && lastDelivered.wholeVersion() != null) {
          wholeFiles.add(lastDelivered);
        }
        delivered = -1;
      } else if (delivered >= 0 && !pending.isEmpty()) {
        PendingCommit partial = pending.getFirst();
        partial.file().committed = partial.progress().before(delivered);
        delivered = -1;
      }
    }
  }
}
