package dev.weir.file;

import dev.weir.api.source.Lane;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one file, which follows it through renames and copies. The reading thread owns it;
 * the worker uses only the volatile fields.
 */
final class TrackedFile {
  /** The absolute path under which the file last matched the source's path. */
  volatile Path path;

  /** That path with links resolved, as of when the file was opened. Rotation happens there. */
  volatile Path realPath;

  /** The last known modification time. Files from later rotations are no older than this. */
  volatile Instant modified;

  /** How far the file is delivered. Null until the first commit. */
  volatile @Nullable FileProgress committed;

  /** How far the file has been read and queued for the worker. */
  FileProgress emitted;

  /** The lane's highest offset so far, since its offsets must never go back. */
  long nextOffset;

  /** The version that was last read. The file is not opened again while it has this version. */
  @Nullable FileVersion readVersion;

  /** True for an archive whose end has not been verified, since it may still be being written. */
  boolean isUnfinishedArchive;

  /** True once the file has been rotated out and read to its end. */
  boolean isDrained;

  /** True once its inode was found to hold other bytes, so that only a copy can continue it. */
  boolean isOverwritten;

  /** True if the last scan did not find the file. */
  boolean wasMissed;

  /** Null before the file is opened, and after it is closed because too many files are open. */
  @Nullable FilePrefix prefix;

  /** Null unless the file is open and being tailed. */
  @Nullable InputFile input;

  private @Nullable Lane lane;

  /** A file that the next checkpoint includes even if no more of it is committed. */
  TrackedFile(Checkpoint.Entry entry) {
    path = FilePaths.absolute(entry.path());
    realPath = entry.realPath();
    modified = entry.modified();
    emitted = entry.progress();
    committed = emitted;
  }

  /** A new file, which no checkpoint includes before its first commit. */
  TrackedFile(Path path, String identity, FileVersion version) {
    this.path = FilePaths.absolute(path);
    realPath = this.path;
    // The previous file of this name may have the same time, and must not count as later.
    modified = version.modified().plusNanos(1);
    emitted = FileProgress.start(identity, version.inode());
  }

  Stream<Checkpoint.Entry> checkpointEntry() {
    FileProgress progress = committed;
    return progress == null
        ? Stream.empty()
        : Stream.of(new Checkpoint.Entry(path, progress, realPath, modified));
  }

  /** The paths in whose folders a rotation would leave the file. */
  Stream<Path> names() {
    return Stream.of(path, realPath).distinct();
  }

  void advanceModified(Instant time) {
    modified = time.isAfter(modified) ? time : modified;
  }

  /**
   * Switches to a copy of the file. The copy lacks some bytes that have been read if the original
   * grew after it was copied.
   */
  void continueIn(FileVersion.Inode copy, long repeatedBytes) {
    boolean isShorter = repeatedBytes < emitted.checkedBytes();
    long offset = isShorter ? repeatedBytes : emitted.offset();
    int deliveredLength = isShorter ? FileProgress.NOT_DELIVERED : emitted.deliveredLength();
    emitted = new FileProgress(emitted.identity(), offset, deliveredLength, 0, 0, "", copy);
    isOverwritten = false;
    isDrained = false;
  }

  /** A lane keeps the name under which its file was first opened. */
  Lane lane(Path openedAs) {
    if (lane == null) {
      lane = new Lane(openedAs.toString(), emitted.identity());
    }
    return lane;
  }

  /** While the file is open its inode cannot be reused, so the key alone identifies it. */
  boolean hasInodeOf(FileVersion version) {
    return input == null
        ? emitted.inode().equals(version.inode())
        : emitted.inode().key().equals(version.inode().key());
  }
}
