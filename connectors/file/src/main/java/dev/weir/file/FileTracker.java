package dev.weir.file;

import dev.weir.api.Disk;
import dev.weir.file.FileVersion.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides which known file each name on the disk now is, and forgets those that are gone. A match
 * is only a guess: a file resumes if its bytes confirm it. The reading thread matches; any thread
 * may forget files and take the entries.
 */
final class FileTracker {
  private final FileSourceSettings settings;
  private final Set<TrackedFile> files = ConcurrentHashMap.newKeySet();

  /** Why a file is looked at. Older data comes first. */
  enum Reason {
    /** It was being followed, and has been deleted or renamed to a name that does not match. */
    DEPARTED,
    RENAMED,
    MATCHES
  }

  /** A file to look at; {@code file} is null if it is new. */
  record Visit(Path path, FileVersion version, @Nullable TrackedFile file, Reason reason) {}

  FileTracker(FileSourceSettings settings, List<Checkpoint.Entry> entries) {
    this.settings = settings;
    for (Checkpoint.Entry entry : entries) {
      add(entry.path(), entry.progress()).committed = entry.progress();
    }
  }

  TrackedFile add(Path path, Progress progress) {
    TrackedFile file = new TrackedFile(path, progress);
    files.add(file);
    return file;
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
        entries.add(new Checkpoint.Entry(file.path, committed));
      }
    }
    return entries;
  }

  /** What to look at, in order, given the files that match in name order. */
  List<Visit> plan(List<Path> matches) {
    Survey survey = new Survey(matches);
    List<TrackedFile> missing = new ArrayList<>(files);
    missing.removeIf(survey::findInPlace);
    if (settings.follow()) {
      missing.removeIf(survey::findRenamed);
    }
    if (settings.tails()) {
      missing.removeIf(survey::findDeparted);
    }
    missing.removeIf(survey::findReplaced);
    missing.removeIf(survey::isOutsidePattern);
    missing.forEach(this::forget);
    return survey.visits();
  }

  private static Map<String, Visit> byNodeKey(Iterable<Visit> visits) {
    Map<String, Visit> byKey = new HashMap<>();
    visits.forEach(visit -> byKey.putIfAbsent(visit.version().node().key(), visit));
    return byKey;
  }

  /** By absolute path, without the files that have gone since they were listed. */
  private static Map<Path, Visit> look(List<Path> paths) {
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

  /** One look at the disk. Each {@code find} returns whether it has accounted for the file. */
  private final class Survey {
    private final Map<Path, Visit> matches;
    private final Map<String, Visit> matchesByKey;
    private final Set<Path> claimed = new HashSet<>();
    private final List<Visit> departed = new ArrayList<>();
    private final Map<Path, Map<String, Visit>> othersByFolder = new HashMap<>();

    Survey(List<Path> paths) {
      matches = look(paths);
      matchesByKey = byNodeKey(matches.values());
    }

    boolean findInPlace(TrackedFile file) {
      Visit match = matches.get(file.path);
      return match != null && file.isNodeOf(match.version()) && claim(match, file, Reason.MATCHES);
    }

    boolean findRenamed(TrackedFile file) {
      Visit match = matchesByKey.get(file.handed.node().key());
      return match != null && file.isNodeOf(match.version()) && claim(match, file, Reason.RENAMED);
    }

    boolean findDeparted(TrackedFile file) {
      if (file.isRetired) {
        return !file.handed.equals(file.committed);
      }
      Visit found =
          file.input == null
              ? findInFolder(file)
              : new Visit(file.path, file.input.version(), file, Reason.DEPARTED);
      return found != null
          && departed.add(new Visit(found.path(), found.version(), file, Reason.DEPARTED));
    }

    /** Finds a file that was rotated while it was not open, as between two runs. */
    private @Nullable Visit findInFolder(TrackedFile file) {
      Path folder = file.path.getParent();
      if (folder == null || file.handed.checkedBytes() == 0 || isOutsidePattern(file)) {
        return null;
      }
      return othersByFolder.computeIfAbsent(folder, this::othersIn).get(file.handed.node().key());
    }

    private Map<String, Visit> othersIn(Path folder) {
      List<Path> others = new ArrayList<>(FilePattern.entries(folder, "*"));
      others.removeIf(path -> matches.containsKey(path) || !Files.isRegularFile(path));
      return byNodeKey(look(others).values());
    }

    /** Where files are moved away, one that takes the name of another is never more of it. */
    boolean findReplaced(TrackedFile file) {
      Visit match = matches.get(file.path);
      return match != null
          && !file.isRetired
          && (settings.moveTo() == null || file.handed.node().equals(Node.UNKNOWN))
          && claim(match, file, Reason.MATCHES);
    }

    /** Its progress is kept, in case the path is widened again. */
    boolean isOutsidePattern(TrackedFile file) {
      return !matches.containsKey(file.path) && !Files.notExists(file.path);
    }

    private boolean claim(Visit match, TrackedFile file, Reason reason) {
      Path path = TrackedFile.absolute(match.path());
      if (!claimed.add(path)) {
        return false;
      }
      file.path = path;
      file.isRetired = false;
      matches.put(path, new Visit(match.path(), match.version(), file, reason));
      return true;
    }

    List<Visit> visits() {
      List<Visit> visits = new ArrayList<>(departed);
      visits.addAll(matches.values());
      visits.sort(Comparator.comparing(Visit::reason));
      return visits;
    }
  }
}
