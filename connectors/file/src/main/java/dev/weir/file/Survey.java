package dev.weir.file;

import dev.weir.file.FileTracker.Reason;
import dev.weir.file.FileTracker.Visit;
import dev.weir.file.FileVersion.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One look at the disk: decides which known file each name now is, and forgets those that are gone.
 * A match is only a guess, and a file resumes if its bytes confirm it. Each {@code find} returns
 * whether it has accounted for the file.
 */
final class Survey {
  private final FileTracker tracker;
  private final FileSourceSettings settings;
  private final Duration quietPeriod;
  private final Map<Path, Visit> matches;
  private final Map<String, Visit> matchesByKey;
  private final Set<Path> claimed = new HashSet<>();
  private final Set<String> knownKeys = new HashSet<>();
  private final List<Visit> departed = new ArrayList<>();

  /** Where each known file has been found. */
  private final Map<TrackedFile, Visit> found = new HashMap<>();

  /** The files that are open, or have just gone, and of which a copy may be in the making. */
  private final List<TrackedFile> originals = new ArrayList<>();

  private final RotatedFiles rotated = new RotatedFiles(this::isUnknown);

  private @Nullable PendingCopies pending;

  Survey(FileTracker tracker, FileSourceSettings settings, Duration quietPeriod, List<Path> paths) {
    this.tracker = tracker;
    this.settings = settings;
    this.quietPeriod = quietPeriod;
    this.matches = FileTracker.look(paths);
    dropLinksToOtherMatches();
    this.matchesByKey = FileTracker.byNodeKey(matches.values());
  }

  /** A link such as {@code latest.log} beside its target would have that file read twice. */
  private void dropLinksToOtherMatches() {
    Map<String, Visit> kept = new HashMap<>();
    for (Visit match : List.copyOf(matches.values())) {
      Visit earlier = kept.putIfAbsent(match.version().node().key(), match);
      if (earlier != null && Files.isSymbolicLink(match.path())) {
        matches.remove(TrackedFile.absolute(match.path()));
      } else if (earlier != null && Files.isSymbolicLink(earlier.path())) {
        matches.remove(TrackedFile.absolute(earlier.path()));
      }
    }
  }

  /** What to look at, in order. */
  List<Visit> plan(List<TrackedFile> files) {
    List<TrackedFile> missing = new ArrayList<>(files);
    // After a crash, a truncated file and its successor may both be known, with one node.
    missing.sort(Comparator.comparing((TrackedFile file) -> file.modified).reversed());
    missing.removeIf(this::findInPlace);
    if (settings.follow()) {
      missing.removeIf(this::findRenamed);
    }
    if (settings.tails()) {
      missing.removeIf(this::findDeparted);
    }
    missing.removeIf(this::findReplaced);
    missing.removeIf(this::isOutsidePattern);
    if (settings.tails()) {
      missing.removeIf(this::findCopy);
      missing.removeIf(this::getsSecondLook);
      files.forEach(this::addUnseenGenerations);
    }
    missing.forEach(this::forget);
    return visits();
  }

  private boolean findInPlace(TrackedFile file) {
    Visit match = matches.get(file.path);
    return match != null && file.isNodeOf(match.version()) && claim(match, file, Reason.MATCHES);
  }

  private boolean findRenamed(TrackedFile file) {
    Visit match = matchesByKey.get(file.handed.node().key());
    return match != null && file.isNodeOf(match.version()) && claim(match, file, Reason.RENAMED);
  }

  private boolean findDeparted(TrackedFile file) {
    if (file.isRetired) {
      return findCopy(file) || !file.handed.equals(file.committed);
    }
    if (file.input != null) {
      return depart(new Visit(file.path, file.input.version(), file, Reason.DEPARTED), file);
    }
    // It was rotated while it was not open, as between two runs.
    Visit renamed = file.isOverwritten || isOutsidePattern(file) ? null : rotated.renamed(file);
    return renamed != null && !isMatch(renamed) && depart(renamed, file);
  }

  /** Another node under the same name may continue the file, but never with {@code move_to}. */
  private boolean findReplaced(TrackedFile file) {
    Visit match = matches.get(file.path);
    return match != null
        && !file.isRetired
        && (settings.moveTo() == null || file.handed.node().equals(Node.UNKNOWN))
        && (!settings.tails() || isUnread(file) || Copies.continues(match.path(), file.handed))
        && claim(match, file, Reason.MATCHES);
  }

  /** Whether it has given no record so far: it was empty, or had only a header. */
  private static boolean isUnread(TrackedFile file) {
    return file.handed.offset() == 0 && file.handed.deliveredLength() == Progress.NOT_DELIVERED;
  }

  /** Its progress is kept, in case the path is widened again. */
  private boolean isOutsidePattern(TrackedFile file) {
    return !matches.containsKey(file.path) && !Files.notExists(file.path);
  }

  private boolean findCopy(TrackedFile file) {
    RotatedFiles.Copy copy = rotated.copyOf(file, this::isMatch);
    if (copy != null) {
      file.moveTo(copy.visit().version().node(), copy.repeatedBytes());
    }
    return copy != null && place(copy.visit(), file);
  }

  /**
   * A listing can miss a file that is being renamed, so it is forgotten only at the second miss.
   */
  private boolean getsSecondLook(TrackedFile file) {
    boolean isFirstMiss = !file.wasMissed && !file.isRetired;
    file.wasMissed = true;
    return isFirstMiss && originals.add(file);
  }

  /** Files may have been made and rotated away while the pipeline was stopped or held up. */
  private void addUnseenGenerations(TrackedFile file) {
    Visit now = found.get(file);
    boolean isInPlace = now != null && now.reason() == Reason.MATCHES;
    // Without a record to compare, a file that has been truncated looks as if it had only grown.
    boolean mayBeTruncated =
        now != null && isUnread(file) && now.version().modified().isAfter(file.modified);
    if (isInPlace ? !mayBeTruncated : (file.isRetired || isOutsidePattern(file))) {
      return;
    }
    // The search for an open file may read an archive, so it is not repeated at every scan.
    boolean hasJustLeft = !isInPlace && file.input != null && !file.input.hasDeparted();
    Visit place = hasJustLeft ? rotated.whereIs(file) : now;
    for (Visit later : rotated.generationsAfter(file, place == null ? file.path : place.path())) {
      if (!isPendingCopy(later) && (isInPlace || !isOlderArchive(later, file))) {
        FileVersion version = later.version();
        Progress start = Progress.start(version.identity(), version.node());
        var entry = new Checkpoint.Entry(file.path, start, file.realPath, version.modified());
        place(later, tracker.restore(entry));
      }
    }
  }

  /**
   * Whether it is an archive of the known file, or of an earlier one. An archive's time may be that
   * of its compression, so it counts as later only if it is newer than the known file's own
   * archive.
   */
  private boolean isOlderArchive(Visit visit, TrackedFile file) {
    if (!RotatedNames.isArchive(visit.path())) {
      return false;
    }
    Visit known = file.input == null ? found.get(file) : rotated.whereIs(file);
    return known != null
        && !(RotatedNames.isArchive(known.path())
            && visit.version().modified().isAfter(known.version().modified()));
  }

  private boolean isPendingCopy(Visit visit) {
    if (pending == null) {
      pending = new PendingCopies(originals, matches, quietPeriod);
    }
    return pending.includes(visit);
  }

  private void forget(TrackedFile file) {
    tracker.forget(file);
    // Once forgotten, it must not pass for a later generation of the file that has its name now.
    Visit successor = matches.get(file.path);
    if (file.isRetired && successor != null && successor.file() != null) {
      successor.file().noteModified(file.modified.plus(quietPeriod));
    }
  }

  private boolean isUnknown(Visit visit) {
    return !knownKeys.contains(visit.version().node().key());
  }

  private boolean isMatch(Visit visit) {
    return matchesByKey.containsKey(visit.version().node().key());
  }

  /** Takes a rotated file for a known one, whether or not its name matches. */
  private boolean place(Visit visit, TrackedFile file) {
    Visit match = matchesByKey.get(visit.version().node().key());
    return match == null ? depart(visit, file) : claim(match, file, Reason.RENAMED);
  }

  private boolean claim(Visit match, TrackedFile file, Reason reason) {
    Path path = TrackedFile.absolute(match.path());
    if (file.isOverwritten || !claimed.add(path)) {
      return false;
    }
    file.path = path;
    file.isRetired = false;
    matches.put(path, note(match, file, reason));
    return true;
  }

  private boolean depart(Visit visit, TrackedFile file) {
    return departed.add(note(visit, file, Reason.DEPARTED));
  }

  private Visit note(Visit visit, TrackedFile file, Reason reason) {
    Visit known = new Visit(visit.path(), visit.version(), file, reason);
    knownKeys.add(visit.version().node().key());
    found.put(file, known);
    file.wasMissed = false;
    if (file.input != null) {
      originals.add(file);
    }
    return known;
  }

  private List<Visit> visits() {
    List<Visit> visits = new ArrayList<>(departed);
    visits.addAll(matches.values());
    if (settings.tails()) {
      // A file that is renamed during the listing may be in it twice.
      visits.removeIf(visit -> visit.file() == null && (!isUnknown(visit) || isPendingCopy(visit)));
    }
    visits.sort(
        Comparator.comparing((Visit visit) -> visit.reason() == Reason.MATCHES)
            .thenComparing(
                visit ->
                    visit.reason() == Reason.MATCHES ? Instant.MIN : visit.version().modified()));
    return visits;
  }
}
