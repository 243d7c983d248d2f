package dev.weir.file;

import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The known files. The reading thread matches them with the names on the disk; any thread may
 * forget files and take the entries.
 */
final class FileTracker {
  private final FileSourceSettings settings;
  private final Duration quietPeriod;
  private final Set<TrackedFile> files = ConcurrentHashMap.newKeySet();

  /** Why a file is looked at. Those that have been rotated come first, oldest first. */
  enum Reason {
    /** It was being followed, and has been deleted or renamed to a name that does not match. */
    DEPARTED,
    RENAMED,
    MATCHES
  }

  /** A file to look at; {@code file} is null if it is new. */
  record Visit(Path path, FileVersion version, @Nullable TrackedFile file, Reason reason) {}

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
    Progress start = Progress.start(identity, version.node());
    // The file that was rotated before this one may be of the same tick of the clock.
    Instant modified = version.modified().plusNanos(1);
    return add(new Checkpoint.Entry(path, start, TrackedFile.absolute(path), modified));
  }

  private TrackedFile add(Checkpoint.Entry entry) {
    TrackedFile file = new TrackedFile(entry);
    files.add(file);
    return file;
  }

  /** A file that is followed as it grows may live on in a copy. */
  void noteOverwritten(TrackedFile file) {
    file.isOverwritten = true;
    if (!settings.tails()) {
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
      Progress committed = file.committed;
      if (committed != null) {
        entries.add(new Checkpoint.Entry(file.path, committed, file.realPath, file.modified));
      }
    }
    return entries;
  }

  /** What to look at, in order, given the files that match in name order. */
  List<Visit> plan(List<Path> matches) {
    return new Survey(this, settings, quietPeriod, matches).plan(List.copyOf(files));
  }

  static Map<String, Visit> byNodeKey(Iterable<Visit> visits) {
    Map<String, Visit> byKey = new HashMap<>();
    visits.forEach(visit -> byKey.putIfAbsent(visit.version().node().key(), visit));
    return byKey;
  }

  /** By absolute path, without the files that have gone since they were listed. */
  static Map<Path, Visit> look(List<Path> paths) {
    Instant now = Instant.now();
    Map<Path, Visit> visits = new LinkedHashMap<>();
    for (Path path : paths) {
      try {
        visits.put(
            TrackedFile.absolute(path),
            new Visit(path, FileVersion.of(path, now), null, Reason.MATCHES));
      } catch (NoSuchFileException _) {
        // A later look finds it under its new name.
      } catch (IOException e) {
        throw Disk.readFailure(path, e);
      }
    }
    return visits;
  }
}
