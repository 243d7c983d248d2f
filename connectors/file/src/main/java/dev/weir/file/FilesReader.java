package dev.weir.file;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads files one after another. While one is not wanted, those after it wait too. */
final class FilesReader implements SourceReader {
  private static final long MAX_BATCH_BYTES = 256 << 10;

  private final Deque<Path> unfinished;
  private final Framing framing;
  private final Checkpoint checkpoint;
  private final long batchBytes;

  /** The files that have given payloads and are not yet committed to their ends, in order. */
  private final Deque<InputFile> uncommitted = new ArrayDeque<>();

  private final Map<Lane, Long> delivered = new HashMap<>();

  /** The first of the unfinished files, once it is open. */
  private @Nullable InputFile current;

  FilesReader(List<Path> files, Framing framing, Checkpoint checkpoint, long budgetBytes) {
    this.unfinished = new ArrayDeque<>(files);
    this.framing = framing;
    this.checkpoint = checkpoint;
    this.batchBytes = Math.clamp(budgetBytes / 8, 1, MAX_BATCH_BYTES);
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    long deadline = System.nanoTime() + maxWait.toNanos();
    try {
      InputFile file = readyFile(deadline);
      if (file != null && wanted.test(file.lane())) {
        return read(file);
      }
    } catch (IOException e) {
      throw Disk.readFailure(unfinished.getFirst(), e);
    }
    if (!isExhausted()) {
      LockSupport.parkNanos(deadline - System.nanoTime());
    }
    return null;
  }

  /** The file to read from, or null if none is left or it takes longer to find its start. */
  private @Nullable InputFile readyFile(long deadline) throws IOException {
    while (current == null && !unfinished.isEmpty()) {
      openOrPassOver(unfinished.getFirst());
    }
    InputFile file = current;
    while (file != null && !file.findStart()) {
      if (System.nanoTime() - deadline >= 0) {
        return null;
      }
    }
    return file;
  }

  private void openOrPassOver(Path path) throws IOException {
    FileVersion version = FileVersion.of(path, Instant.now());
    Progress earlier = checkpoint.progressOf(path);
    if (earlier != null && version.isFinishedBy(earlier)) {
      unfinished.removeFirst();
    } else {
      current = new InputFile(path, version, framing, earlier);
    }
  }

  private PolledBatch read(InputFile file) throws IOException {
    if (!file.equals(uncommitted.peekLast())) {
      uncommitted.addLast(file);
    }
    PolledBatch batch = file.read(batchBytes);
    if (file.hasEnded()) {
      unfinished.removeFirst();
      current = null;
    }
    return batch;
  }

  /**
   * A file's progress waits for the files before it, so that the next run keeps their order too.
   */
  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    delivered.putAll(nextOffsets);
    Map<Path, Progress> changes = new HashMap<>();
    while (!uncommitted.isEmpty()) {
      InputFile file = uncommitted.getFirst();
      Long offset = delivered.remove(file.lane());
      if (offset != null) {
        changes.put(file.path(), file.progressAt(offset));
      }
      if (offset == null || !file.endsAt(offset)) {
        break;
      }
      uncommitted.removeFirst();
    }
    if (!changes.isEmpty()) {
      checkpoint.save(changes);
    }
    return true;
  }

  @Override
  public boolean commitsLanesInOrder() {
    return true;
  }

  @Override
  public boolean isExhausted() {
    return unfinished.isEmpty();
  }

  @Override
  public void close() {
    if (current != null) {
      current.close();
    }
  }
}
