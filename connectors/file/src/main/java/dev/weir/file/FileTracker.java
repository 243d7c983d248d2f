package dev.weir.file;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The known files. The reading thread matches them with the names on the disk; any thread may
 * forget files and take the entries.
 */
final class FileTracker {
  private final FileSourceSettings settings;
  private final Duration quietPeriod;
  private final Set<TrackedFile> files = ConcurrentHashMap.newKeySet();

  FileTracker(FileSourceSettings settings, Duration quietPeriod, List<Checkpoint.Entry> entries) {
    this.settings = settings;
    this.quietPeriod = quietPeriod;
    entries.forEach(this::restore);
  }

  /** A file that is in the next checkpoint even if nothing of it is committed by then. */
  TrackedFile restore(Checkpoint.Entry entry) {
    TrackedFile file = add(entry);
    file.committed = entry.progress();
    return file;
  }

  TrackedFile add(Path path, String identity, FileVersion version) {
    FileProgress start = FileProgress.start(identity, version.inode());
    // The file that was rotated before this one may be of the same tick of the clock.
    Instant modified = version.modified().plusNanos(1);
    return add(new Checkpoint.Entry(path, start, FilePaths.absolute(path), modified));
  }

  private TrackedFile add(Checkpoint.Entry entry) {
    TrackedFile file = new TrackedFile(entry);
    files.add(file);
    return file;
  }

  /** A file that is followed as it grows may live on in a copy. */
  void noteOverwritten(TrackedFile file) {
    file.isOverwritten = true;
    if (!settings.isTailing()) {
      forget(file);
    }
  }

  void forget(TrackedFile file) {
    files.remove(file);
  }

  boolean knows(TrackedFile file) {
    return files.contains(file);
  }

  List<Checkpoint.Entry> entries() {
    List<Checkpoint.Entry> entries = new ArrayList<>();
    for (TrackedFile file : files) {
      FileProgress committed = file.committed;
      if (committed != null) {
        entries.add(new Checkpoint.Entry(file.path, committed, file.realPath, file.modified));
      }
    }
    return entries;
  }

  /** What to look at, in order, given the files that match in name order. */
  List<ListedFile> plan(List<Path> matches) {
    return new FileLocator(this, settings, quietPeriod, matches).plan(List.copyOf(files));
  }
}
