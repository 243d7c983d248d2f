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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The worker's side: polls the reading thread's batches, commits them, and moves files. */
final class FilesReader implements SourceReader {
  private final ReadAhead<Batch> readAhead = new ReadAhead<>();
  private final Set<TrackedFile> tracked = ConcurrentHashMap.newKeySet();
  private final FileConnection source;
  private final LaneListener listener;
  private final boolean follows;

  /** The lanes with batches that are not committed, in the order in which they were read. */
  private final Map<Lane, Uncommitted> uncommitted = new LinkedHashMap<>();

  // When following, the lanes of forgotten files are revoked, so that the engine forgets them too.
  private final Map<Lane, TrackedFile> openLanes = new HashMap<>();
  private final Set<Lane> lanesToRevoke = new HashSet<>();

  FilesReader(FileConnection source, LaneListener listener) {
    this.source = source;
    this.listener = listener;
    this.follows = source.settings.follow();
    source.knownFiles().forEach(entry -> tracked.add(new TrackedFile(entry)));
    readAhead.start("weir-files", new FileScanner(source, tracked, readAhead)::run);
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    if (!lanesToRevoke.isEmpty()) {
      listener.revoking(Set.copyOf(lanesToRevoke));
      lanesToRevoke.clear();
    }
    // While a lane is not wanted, later files wait too, which keeps the files in order.
    Batch batch = readAhead.poll(next -> wanted.test(next.polled().lane()), maxWait);
    if (batch == null) {
      return null;
    }
    Lane lane = batch.polled().lane();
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
        // Files are committed in order, so that the next run keeps that order.
        mayCommit = follows || lane.pending.isEmpty();
      }
    }
    uncommitted.values().removeIf(lane -> lane.pending.isEmpty());
    if (source.checkpoint != null) {
      store(source.checkpoint, wholeFiles);
    }
    collectForgottenLanes();
    return true;
  }

  /** After a crash at any point, a file is either moved or known to be delivered. */
  private void store(Checkpoint checkpoint, List<PendingCommit> wholeFiles) {
    checkpoint.save(tracked.stream().flatMap(TrackedFile::checkpointEntry).toList());
    if (source.mover != null && !wholeFiles.isEmpty()) {
      source.mover.moveAll(wholeFiles).forEach(tracked::remove);
      store(checkpoint, List.of());
    }
  }

  private void collectForgottenLanes() {
    openLanes.forEach(
        (lane, file) -> {
          if (!tracked.contains(file) && !uncommitted.containsKey(lane)) {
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
