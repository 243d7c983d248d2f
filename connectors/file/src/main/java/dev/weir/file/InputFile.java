package dev.weir.file;

import dev.weir.api.source.Framing;
import dev.weir.api.source.PolledBatch;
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

  private final TrackedFile file;
  private final Path path;
  private final CheckedContent content;
  private final Setup setup;
  private final FrameBatcher batcher;
  private final Head head = new Head();
  private FileVersion version;

  /** Null unless the file is read as it grows. */
  private @Nullable Turns turns;

  /** Where a turn ends, so that a file that grows fast does not hold up the others. */
  private long limit = -1;

  private boolean hasDeparted;
  private boolean awaitsComparison;
  private long activeAtNanos = System.nanoTime();
  private long comparedAtNanos = activeAtNanos;

  /** What the files of one reader share. */
  record Setup(Framing framing, long budgetBytes, HandOver<Batch> handOver) {}

  record Batch(PolledBatch polled, Mark mark) {}

  /**
   * What to commit once a batch is delivered.
   *
   * @param whole the version of the file, if the batch ends it
   */
  record Mark(TrackedFile file, long nextOffset, Progress progress, @Nullable FileVersion whole) {}

  InputFile(TrackedFile file, Path path, FileVersion version, CheckedContent content, Setup setup) {
    this.file = file;
    this.path = path;
    this.version = version;
    this.content = content;
    this.setup = setup;
    Progress start = file.handed;
    this.batcher =
        new FrameBatcher(
            file.lane(path),
            setup.budgetBytes(),
            start.offset(),
            start.deliveredLength(),
            Math.max(start.offset(), file.nextOffset));
  }

  /** Takes the file's present end for its real one, and closes it. */
  void readToEnd() throws IOException {
    limit = Long.MAX_VALUE;
    if (turns == null) {
      frameAll();
    } else {
      turns.giveTurn();
    }
    file.isUnendedArchive = false;
    file.isRetired = hasDeparted;
    close();
  }

  /** Hands over the whole records that have been added, and stays open. */
  void readWhatIsThere(FileVersion now, boolean departed) throws IOException {
    long size = content.size();
    boolean changed = size != limit || !now.equals(version) || departed != hasDeparted;
    version = now;
    limit = size;
    hasDeparted = departed;
    if (turns == null) {
      turns = new Turns("weir-files-tail", this::frameAll);
      file.input = this;
      file.head = head;
    } else {
      compare(changed);
    }
    if (changed) {
      turns.giveTurn();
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
      file.isUnendedArchive = decompressed.isArchive();
      batcher.batchAll(
          setup.framing().open(decompressed, file.handed.offset()), () -> handOver("", false));
      handOver(version.stamp(), true);
    }
  }

  /** The stamp is kept only if it is that of just the bytes that were read. */
  private void handOver(String stamp, boolean isLast) throws IOException {
    boolean isAll = content.checkedBytes() == version.size() && !awaitsComparison;
    PolledBatch batch = batcher.take();
    Progress progress =
        new Progress(
            file.handed.identity(),
            batcher.newestOffset(),
            batcher.newestLength(),
            content.checkedBytes(),
            content.checksum(),
            isAll ? stamp : "",
            version.node());
    file.handed = progress;
    file.noteModified(version.modified());
    file.nextOffset = batch.nextOffset();
    file.seen = awaitsComparison ? null : version;
    Mark mark = new Mark(file, batch.nextOffset(), progress, isLast && isAll ? version : null);
    setup.handOver().put(new Batch(batch, mark), batch.retainedBytes());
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

  boolean hasDeparted() {
    return hasDeparted;
  }

  long activeAtNanos() {
    return activeAtNanos;
  }

  boolean isIdleFor(Duration period) {
    return System.nanoTime() - activeAtNanos >= period.toNanos();
  }

  void close() {
    if (turns != null) {
      turns.abandon();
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
        if (count > 0 && turns != null) {
          head.add(into, offset, offset + count);
        }
        if (count >= 0 || turns == null || limit == Long.MAX_VALUE) {
          return count;
        }
        handOver(file.isUnendedArchive ? "" : version.tailStamp(), false);
        turns.pause();
      }
    }
  }
}
