package dev.weir.file;

import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file as one scan has found it on the disk.
 *
 * @param tracked the known file that it probably is, or null if it is new
 */
record ListedFile(
    Path path, FileVersion version, @Nullable TrackedFile tracked, Location location) {
  /** Where a file is now, compared with where it was last read. */
  enum Location {
    /** It is new, or still has its name. */
    IN_PLACE,
    /** It has another name, which the source's path also matches. */
    RENAMED,
    /** It has been deleted, or renamed to a name that the source's path does not match. */
    ROTATED_OUT
  }

  /** Reads a file's attributes. Empty if it has been renamed or deleted since the listing. */
  static Optional<ListedFile> stat(Path path) {
    try {
      FileVersion version = FileVersion.of(path, Instant.now());
      return Optional.of(new ListedFile(path, version, null, Location.IN_PLACE));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw Disk.readFailure(path, e);
    }
  }

  /** False if the file has gone since the listing, or another has taken its name. */
  boolean stillHasItsName() {
    return stat(path).filter(now -> now.version.hasInodeOf(version)).isPresent();
  }

  String inodeKey() {
    return version.inode().key();
  }

  Instant modified() {
    return version.modified();
  }

  boolean isInPlace() {
    return location == Location.IN_PLACE;
  }

  boolean isRotatedOut() {
    return location == Location.ROTATED_OUT;
  }
}
