package dev.weir.file;

import dev.weir.api.source.Lane;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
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
  volatile @Nullable Progress committed;

  /** How far it has been handed to the worker. */
  Progress handed;

  /** The next offset of the last batch that was handed over. */
  long nextOffset;

  /** The version that has been read, which need not be looked at again. */
  @Nullable FileVersion seen;

  /** Whether it is an archive that may yet turn out to be cut short. */
  boolean isUnendedArchive;

  /** Whether it no longer matches, and has been read to its end. */
  boolean isRetired;

  /** Whether its place has been found to hold other bytes, so that only a copy can continue it. */
  boolean isOverwritten;

  /** Whether the last look at the disk did not find it. */
  boolean wasMissed;

  /** Its first bytes. Null before it is opened, and after it is closed to make room. */
  @Nullable Head head;

  /** Not null while it is held open, to be read as it grows. */
  @Nullable InputFile input;

  private @Nullable Lane lane;

  TrackedFile(Checkpoint.Entry entry) {
    this.path = absolute(entry.path());
    this.realPath = entry.realPath();
    this.modified = entry.modified();
    this.handed = entry.progress();
  }

  /** The names beside which a rotation would leave it. */
  Stream<Path> names() {
    return Stream.of(path, realPath).distinct();
  }

  void noteModified(Instant time) {
    modified = time.isAfter(modified) ? time : modified;
  }

  /** Goes on in a copy. That is shorter if the original grew, and was read, after it was made. */
  void moveTo(FileVersion.Node copy, long repeatedBytes) {
    boolean isShorter = repeatedBytes < handed.checkedBytes();
    long offset = isShorter ? repeatedBytes : handed.offset();
    int deliveredLength = isShorter ? Progress.NOT_DELIVERED : handed.deliveredLength();
    handed = new Progress(handed.identity(), offset, deliveredLength, 0, 0, "", copy);
    isOverwritten = false;
    isRetired = false;
  }

  static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  /** With the links resolved in as much of it as exists. */
  static Path real(Path path) {
    Path absolute = absolute(path);
    Path existing = Disk.nearestExisting(absolute);
    try {
      return existing.toRealPath().resolve(existing.relativize(absolute));
    } catch (IOException _) {
      return absolute;
    }
  }

  /** A lane keeps the name under which its file was first opened. */
  Lane lane(Path openedAs) {
    if (lane == null) {
      lane = new Lane(openedAs.toString(), handed.identity());
    }
    return lane;
  }

  /** No other file can get the key of one that is held open. */
  boolean isNodeOf(FileVersion version) {
    return input == null
        ? handed.node().equals(version.node())
        : handed.node().key().equals(version.node().key());
  }
}
