package dev.weir.file;

import dev.weir.api.source.Lane;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What is known of one file, through renames. The worker touches only the volatile fields. */
final class TrackedFile {
  /** Absolute: the last name under which it matched. */
  volatile Path path;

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

  /** Not null while it is held open, to be read as it grows. */
  @Nullable InputFile input;

  private @Nullable Lane lane;

  TrackedFile(Path path, Progress progress) {
    this.path = absolute(path);
    this.handed = progress;
  }

  static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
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
