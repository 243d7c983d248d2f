package dev.weir.file;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Lane;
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

  final TrackedFile file;
  final Path path;
  private final CheckedContent content;
  private final FileConnection source;
  private final ReadAhead<Batch> readAhead;
  private final Lane lane;
  private final long batchBytes;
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

  private FrameList payloads;
  private long retainedBytes;

  // The last frame read, by this run or an earlier one. It is skipped if it comes again unchanged.
  private long newestOffset;
  private int newestLength;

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
      TrackedFile file,
      Path path,
      FileVersion version,
      CheckedContent content,
      FileConnection source,
      ReadAhead<Batch> readAhead) {
    this.file = file;
    this.path = path;
    this.version = version;
    this.content = content;
    this.source = source;
    this.readAhead = readAhead;
    lane = file.lane(path);
    batchBytes = ReadAhead.batchBytes(source.context.workerBudgetBytes());
    payloads = new FrameList(lane);
    newestOffset = file.emitted.offset();
    newestLength = file.emitted.deliveredLength();
    file.nextOffset = Math.max(newestOffset, file.nextOffset);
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
      batchAll(HoleSkipping.open(source.framing, decompressed, file.emitted.offset()));
      emitBatch(version.stamp(), true);
    }
  }

  /** Emits each full batch, and the frames that precede a failure. */
  private void batchAll(Framing.Framer framer) throws IOException {
    try {
      for (Framing.Frame frame = framer.next(); frame != null; frame = framer.next()) {
        add(frame);
        file.nextOffset = Math.max(file.nextOffset, Math.max(framer.offset(), frame.offset() + 1));
        if (retainedBytes >= batchBytes) {
          emitBatch("", false);
        }
      }
      file.nextOffset = Math.max(file.nextOffset, framer.offset());
    } catch (IOException | WeirException e) {
      if (!payloads.isEmpty()) {
        emitBatch("", false);
      }
      throw e;
    }
  }

  private void add(Framing.Frame frame) {
    int length = frame.bytes().remaining();
    if (frame.offset() != newestOffset || length != newestLength) {
      newestOffset = frame.offset();
      newestLength = length;
      payloads.append(frame);
      retainedBytes += ReadAhead.retainedBytes(length);
    }
  }

  /** The stamp is stored only if exactly the bytes of its version have been read. */
  private void emitBatch(String stamp, boolean isLast) throws IOException {
    boolean coversWholeFile = content.checkedBytes() == version.size() && !needsFullCheck;
    PolledBatch batch = new PolledBatch(lane, payloads.sealed(), file.nextOffset, retainedBytes);
    // A tailed file may now stay idle for long, and must not keep the room of a whole batch.
    payloads = retainedBytes < batchBytes ? new FrameList(lane) : payloads.successor();
    retainedBytes = 0;
    FileProgress progress =
        new FileProgress(
            file.emitted.identity(),
            newestOffset,
            newestLength,
            content.checkedBytes(),
            content.checksum(),
            coversWholeFile ? stamp : "",
            version.inode());
    file.emitted = progress;
    file.advanceModified(version.modified());

    file.readVersion = needsFullCheck ? null : version;
    FileVersion whole = isLast && coversWholeFile ? version : null;
    PendingCommit commit = new PendingCommit(file, file.nextOffset, progress, whole);
    readAhead.put(new Batch(batch, commit), Math.max(batch.retainedBytes(), MIN_QUEUED_BYTES));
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
