package dev.weir.file;

import dev.weir.api.source.Lane;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of one file, through renames. The worker touches only the volatile fields. */
final class TrackedFile {
  /** Absolute: the last name under which it matched. */
  volatile Path path;

  /** The same with links resolved, when it was opened: that is where it is rotated. */
  volatile Path realPath;

  /** When it was last known to be modified. What a later rotation leaves is no older. */
  volatile Instant modified;

  /** Null until the first commit. */
  volatile @Nullable FileProgress committed;

  /** How far it has been emitted to the worker. */
  FileProgress emitted;

  /** The next offset of the last batch that was emitted over. */
  long nextOffset;

  /** The version that has been read, which need not be looked at again. */
  @Nullable FileVersion seen;

  /** Whether it is an archive that may yet turn out to be cut short. */
  boolean isUnfinishedArchive;

  /** Whether it no longer matches, and has been read to its end. */
  boolean isDrained;

  /** Whether its place has been found to hold other bytes, so that only a copy can continue it. */
  boolean isOverwritten;

  /** Whether the last look at the disk did not find it. */
  boolean wasMissed;

  /** Its first bytes. Null before it is opened, and after it is closed to make room. */
  @Nullable FilePrefix prefix;

  /** Not null while it is held open, to be read as it grows. */
  @Nullable InputFile input;

  private @Nullable Lane lane;

  TrackedFile(Checkpoint.Entry entry) {
    this.path = FilePaths.absolute(entry.path());
    this.realPath = entry.realPath();
    this.modified = entry.modified();
    this.emitted = entry.progress();
  }

  /** The names beside which a rotation would leave it. */
  Stream<Path> names() {
    return Stream.of(path, realPath).distinct();
  }

  void noteModified(Instant time) {
    modified = time.isAfter(modified) ? time : modified;
  }

  /** Goes on in a copy. That is shorter if the original grew, and was read, after it was made. */
  void moveTo(FileVersion.Inode copy, long repeatedBytes) {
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

  /** No other file can get the key of one that is held open. */
  boolean hasInodeOf(FileVersion version) {
    return input == null
        ? emitted.inode().equals(version.inode())
        : emitted.inode().key().equals(version.inode().key());
  }
}
