package dev.weir.file;

import dev.weir.api.source.Framing;
import dev.weir.api.source.PolledBatch;
import dev.weir.toolkit.source.ReadAhead;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One open file, whose batches go to the worker. It is either read to its end at once, or tailed.
 * When tailing, the framer runs in a {@link Coroutine} that is suspended at the current end of the
 * file, so it never mistakes a half-written record for a whole one.
 */
final class InputFile {
  /** Limits the re-reading of a tailed file, to verify its checksum, to 10 MB a second. */
  private static final long NANOS_PER_CHECKED_BYTE = 100;

  /** Small and empty batches count as this large, so that only a few are ever queued. */
  private static final long MIN_QUEUED_BYTES = ReadAhead.CAPACITY_BYTES / 4;

  private final TrackedFile file;
  private final Path path;
  private final CheckedContent content;
  private final Shared shared;
  private final FrameBatcher batcher;
  private final FilePrefix prefix = new FilePrefix();
  private FileVersion version;

  /** Null unless the file is tailed. */
  private @Nullable Coroutine coroutine;

  /** Where this scan stops reading, so that a fast-growing file cannot starve the others. */
  private long limit = -1;

  private boolean isRotatedOut;
  private boolean needsFullCheck;
  private long activeAtNanos = System.nanoTime();
  private long fullyCheckedAtNanos = activeAtNanos;

  /** What the files of one reader share. */
  record Shared(Framing framing, long budgetBytes, ReadAhead<Batch> readAhead) {}

  record Batch(PolledBatch polled, PendingCommit commit) {}

  /**
   * What to commit once a batch is delivered.
   *
   * @param wholeVersion the version of the file if this is its last batch, and otherwise null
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

  /** Reads the rest, treating the file's current end as final, and closes the file. */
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

  /** Emits the complete records that were appended since the last call, and keeps the file open. */
  void readAppended(FileVersion now, boolean rotatedOut) throws IOException {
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
      checkNotOverwritten(changed);
    }
    if (changed) {
      coroutine.resume();
      activeAtNanos = System.nanoTime();
    }
  }

  /** Checks the last bytes read at each change, and all bytes when the rate limit allows. */
  private void checkNotOverwritten(boolean changed) throws IOException {
    if (changed) {
      content.requireRecentUnchanged();
      needsFullCheck = true;
    }
    long sinceNanos = System.nanoTime() - fullyCheckedAtNanos;
    if (needsFullCheck && content.checkedBytes() <= sinceNanos / NANOS_PER_CHECKED_BYTE) {
      content.requireAllUnchanged();
      needsFullCheck = false;
      fullyCheckedAtNanos = System.nanoTime();
    }
  }

  private void frameAll() throws IOException {
    try (Compression.Content decompressed = Compression.decompress(new TailingStream())) {
      file.isUnfinishedArchive = decompressed.isArchive();
      batcher.batchAll(
          shared.framing().open(decompressed, file.emitted.offset()), () -> emitBatch("", false));
      emitBatch(version.stamp(), true);
    }
  }

  /** The stamp is stored only if exactly the bytes of its version have been read. */
  private void emitBatch(String stamp, boolean isLast) throws IOException {
    boolean coversWholeFile = content.checkedBytes() == version.size() && !needsFullCheck;
    PolledBatch batch = batcher.take();
    FileProgress progress =
        new FileProgress(
            file.emitted.identity(),
            batcher.newestOffset(),
            batcher.newestLength(),
            content.checkedBytes(),
            content.checksum(),
            coversWholeFile ? stamp : "",
            version.inode());
    file.emitted = progress;
    file.advanceModified(version.modified());
    file.nextOffset = batch.nextOffset();
    file.readVersion = needsFullCheck ? null : version;
    PendingCommit commit =
        new PendingCommit(
            file, batch.nextOffset(), progress, isLast && coversWholeFile ? version : null);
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
      coroutine.cancel();
    }
    file.input = null;
    content.close();
  }

  /** The file's bytes. At the current end of a tailed file, a read suspends. */
  private final class TailingStream extends BlockStream {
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
        coroutine.suspend();
      }
    }
  }
}
