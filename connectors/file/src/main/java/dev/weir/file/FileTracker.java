package dev.weir.file;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The set of tracked files. The reading thread adds and locates them; any thread may forget files
 * and take the checkpoint's entries.
 */
final class FileTracker {
  private final FileSourceSettings settings;

  private final Set<TrackedFile> files = ConcurrentHashMap.newKeySet();

  FileTracker(FileSourceSettings settings, List<Checkpoint.Entry> entries) {
    this.settings = settings;

    entries.forEach(this::restore);
  }

  /** Tracks a file that the next checkpoint includes even if none of it is committed. */
  TrackedFile restore(Checkpoint.Entry entry) {
    TrackedFile file = add(entry);
    file.committed = entry.progress();
    return file;
  }

  TrackedFile add(Path path, String identity, FileVersion version) {
    FileProgress start = FileProgress.start(identity, version.inode());
    // The previous file of this name may have the same time, and must not count as later.
    Instant modified = version.modified().plusNanos(1);
    return add(new Checkpoint.Entry(path, start, FilePaths.absolute(path), modified));
  }

  private TrackedFile add(Checkpoint.Entry entry) {
    TrackedFile file = new TrackedFile(entry);
    files.add(file);
    return file;
  }

  /** A tailed file stays tracked, because a rotation may have left a copy of it. */
  void markOverwritten(TrackedFile file) {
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

  List<TrackedFile> files() {
    return List.copyOf(files);
  }
}
