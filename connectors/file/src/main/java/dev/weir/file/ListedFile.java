package dev.weir.file;

import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  /** Reads the files' attributes. The keys are absolute paths, in the order of the list. */
  static Map<Path, ListedFile> statAll(List<Path> paths) {
    Instant now = Instant.now();
    Map<Path, ListedFile> files = new LinkedHashMap<>();
    for (Path path : paths) {
      try {
        files.put(
            FilePaths.absolute(path),
            new ListedFile(path, FileVersion.of(path, now), null, Location.IN_PLACE));
      } catch (NoSuchFileException _) {
        // It was renamed after the listing. A later scan finds it under its new name.
      } catch (IOException e) {
        throw Disk.readFailure(path, e);
      }
    }
    return files;
  }

  static Map<String, ListedFile> byInodeKey(Iterable<ListedFile> files) {
    Map<String, ListedFile> byKey = new HashMap<>();
    files.forEach(file -> byKey.putIfAbsent(file.inodeKey(), file));
    return byKey;
  }

  /** False if the file has gone since the listing, or another has taken its name. */
  boolean stillHasItsName() {
    return statAll(List.of(path)).values().stream()
        .anyMatch(now -> now.version.hasInodeOf(version));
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
