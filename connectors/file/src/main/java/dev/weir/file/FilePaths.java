package dev.weir.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;

/** Normal forms and parts of paths. */
final class FilePaths {
  private FilePaths() {}

  static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  /** The absolute path, with symbolic links resolved in the part of it that exists. */
  static Path real(Path path) {
    Path absolute = absolute(path);
    Path existing = Disk.nearestExisting(absolute);
    try {
      return existing.toRealPath().resolve(existing.relativize(absolute));
    } catch (IOException _) {
      return absolute;
    }
  }

  /** The part of a path below its deepest existing folder. Only that part can be a template. */
  static String newPartOf(Path target) {
    Path absolute = target.toAbsolutePath();
    Path folder = requireNonNullElse(absolute.getParent(), absolute);
    return Disk.nearestExisting(folder).relativize(absolute).toString();
  }

  static String nameOf(Path file) {
    return requireNonNull(file.getFileName()).toString();
  }

  static Path folderOf(Path file) {
    return requireNonNull(file.getParent());
  }
}
