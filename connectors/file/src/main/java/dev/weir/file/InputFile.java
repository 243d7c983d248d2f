package dev.weir.file;

import dev.weir.api.source.Framing;
import dev.weir.api.source.PolledBatch;
import dev.weir.toolkit.source.ReadAhead;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One open file, whose batches go to the worker. It is read to its end at once, or as it grows: its
 * framer is then paused inside a read, and so never sees the end of a half-written record.
 */
final class InputFile {
  /** A growing file is compared in full with what was read of it, at 10 MB a second at most. */
  private static final long NANOS_PER_COMPARED_BYTE = 100;

  /** Small and empty batches count as this large, so that only a few are ever queued. */
  private static final long MIN_QUEUED_BYTES = ReadAhead.CAPACITY_BYTES / 4;

  private final TrackedFile file;
  private final Path path;
  private final CheckedContent content;
  private final Shared shared;
  private final FrameBatcher batcher;
  private final FilePrefix prefix = new FilePrefix();
  private FileVersion version;

  /** Null unless the file is read as it grows. */
  private @Nullable Coroutine coroutine;

  /** Where a turn ends, so that a file that grows fast does not hold up the others. */
  private long limit = -1;

  private boolean isRotatedOut;
  private boolean awaitsComparison;
  private long activeAtNanos = System.nanoTime();
  private long comparedAtNanos = activeAtNanos;

  /** What the files of one reader share. */
  record Shared(Framing framing, long budgetBytes, ReadAhead<Batch> readAhead) {}

  record Batch(PolledBatch polled, PendingCommit commit) {}

  /**
   * What to commit once a batch is delivered.
   *
   * @param wholeVersion the version of the file, if the batch ends it
   */
  record PendingCommit(
      TrackedFile file,
      long nextOffset,
      FileProgress progress,
      @Nullable FileVersion wholeVersion) {}

  InputFile(
      TrackedFile file, Path path, FileVersion version, CheckedContent content, Shared shared) {
    this.file = file;
    this.path = path;
    this.version = version;
    this.content = content;
    this.shared = shared;
    FileProgress start = file.emitted;
    this.batcher =
        new FrameBatcher(
            file.lane(path),
            shared.budgetBytes(),
            start.offset(),
            start.deliveredLength(),
            Math.max(start.offset(), file.nextOffset));
  }

  /** Takes the file's present end for its real one, and closes it. */
  void readToEnd() throws IOException {
    limit = Long.MAX_VALUE;
    if (coroutine == null) {
      frameAll();
    } else {
      coroutine.resume();
    }
    file.isUnfinishedArchive = false;
    file.isDrained = isRotatedOut;
    close();
  }

  /** Hands over the wholeVersion records that have been added, and stays open. */
  void readWhatIsThere(FileVersion now, boolean rotatedOut) throws IOException {
    long size = content.size();
    boolean changed = size != limit || !now.equals(version) || rotatedOut != isRotatedOut;
    version = now;
    limit = size;
    isRotatedOut = rotatedOut;
    if (coroutine == null) {
      coroutine = new Coroutine("weir-files-tail", this::frameAll);
      file.input = this;
      file.prefix = prefix;
    } else {
      compare(changed);
    }
    if (changed) {
      coroutine.resume();
      activeAtNanos = System.nanoTime();
    }
  }

  /** Notices a file that has been overwritten, even with the same bytes at its former end. */
  private void compare(boolean changed) throws IOException {
    if (changed) {
      content.requireRecentUnchanged();
      awaitsComparison = true;
    }
    long sinceNanos = System.nanoTime() - comparedAtNanos;
    if (awaitsComparison && content.checkedBytes() <= sinceNanos / NANOS_PER_COMPARED_BYTE) {
      content.requireAllUnchanged();
      awaitsComparison = false;
      comparedAtNanos = System.nanoTime();
    }
  }

  private void frameAll() throws IOException {
    try (Compression.Content decompressed = Compression.decompress(new Growing())) {
      file.isUnfinishedArchive = decompressed.isArchive();
      batcher.batchAll(
          shared.framing().open(decompressed, file.emitted.offset()), () -> emitBatch("", false));
      emitBatch(version.stamp(), true);
    }
  }

  /** The stamp is kept only if it is that of just the bytes that were read. */
  private void emitBatch(String stamp, boolean isLast) throws IOException {
    boolean isAll = content.checkedBytes() == version.size() && !awaitsComparison;
    PolledBatch batch = batcher.take();
    FileProgress progress =
        new FileProgress(
            file.emitted.identity(),
            batcher.newestOffset(),
            batcher.newestLength(),
            content.checkedBytes(),
            content.checksum(),
            isAll ? stamp : "",
            version.inode());
    file.emitted = progress;
    file.noteModified(version.modified());
    file.nextOffset = batch.nextOffset();
    file.seen = awaitsComparison ? null : version;
    PendingCommit commit =
        new PendingCommit(file, batch.nextOffset(), progress, isLast && isAll ? version : null);
    shared
        .readAhead()
        .put(new Batch(batch, commit), Math.max(batch.retainedBytes(), MIN_QUEUED_BYTES));
  }

  TrackedFile file() {
    return file;
  }

  Path path() {
    return path;
  }

  FileVersion version() {
    return version;
  }

  boolean isRotatedOut() {
    return isRotatedOut;
  }

  long activeAtNanos() {
    return activeAtNanos;
  }

  boolean isIdleFor(Duration period) {
    return System.nanoTime() - activeAtNanos >= period.toNanos();
  }

  void close() {
    if (coroutine != null) {
      coroutine.abandon();
    }
    file.input = null;
    content.close();
  }

  /** The file's bytes, with a pause in place of an end that is not the real one. */
  private final class Growing extends BlockStream {
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      while (true) {
        int count = content.position() < limit ? content.read(into, offset, length) : -1;
        if (count > 0 && coroutine != null) {
          prefix.add(into, offset, offset + count);
        }
        if (count >= 0 || coroutine == null || limit == Long.MAX_VALUE) {
          return count;
        }
        emitBatch(file.isUnfinishedArchive ? "" : version.tailStamp(), false);
        coroutine.pause();
      }
    }
  }
}
