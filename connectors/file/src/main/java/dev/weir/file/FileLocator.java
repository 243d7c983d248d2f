package dev.weir.file;

import dev.weir.file.FileVersion.Inode;
import dev.weir.file.ListedFile.Location;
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
final class FileLocator {
  private final FileTracker tracker;
  private final FileSourceSettings settings;
  private final Duration quietPeriod;
  private final Map<Path, ListedFile> matches;
  private final Map<String, ListedFile> matchesByKey;
  private final Set<Path> claimed = new HashSet<>();
  private final Set<String> knownKeys = new HashSet<>();
  private final List<ListedFile> rotatedOut = new ArrayList<>();

  /** Where each known file has been found. */
  private final Map<TrackedFile, ListedFile> found = new HashMap<>();

  /** The files that are open, or have just gone, and of which a copy may be in the making. */
  private final List<TrackedFile> originals = new ArrayList<>();

  private final RotatedFiles rotated = new RotatedFiles(this::isUnknown);

  private @Nullable PendingCopies pending;

  FileLocator(
      FileTracker tracker, FileSourceSettings settings, Duration quietPeriod, List<Path> paths) {
    this.tracker = tracker;
    this.settings = settings;
    this.quietPeriod = quietPeriod;
    this.matches = ListedFile.statAll(paths);
    dropLinksToOtherMatches();
    this.matchesByKey = ListedFile.byInodeKey(matches.values());
  }

  /** A link such as {@code latest.log} beside its target would have that file read twice. */
  private void dropLinksToOtherMatches() {
    Map<String, ListedFile> kept = new HashMap<>();
    for (ListedFile match : List.copyOf(matches.values())) {
      ListedFile earlier = kept.putIfAbsent(match.inodeKey(), match);
      if (earlier != null && Files.isSymbolicLink(match.path())) {
        matches.remove(FilePaths.absolute(match.path()));
      } else if (earlier != null && Files.isSymbolicLink(earlier.path())) {
        matches.remove(FilePaths.absolute(earlier.path()));
      }
    }
  }

  /** What to look at, in order. */
  List<ListedFile> plan(List<TrackedFile> files) {
    List<TrackedFile> missing = new ArrayList<>(files);
    // After a crash, a truncated file and its successor may both be known, with one inode.
    missing.sort(Comparator.comparing((TrackedFile file) -> file.modified).reversed());
    missing.removeIf(this::findInPlace);
    if (settings.follow()) {
      missing.removeIf(this::findRenamed);
    }
    if (settings.isTailing()) {
      missing.removeIf(this::findDeparted);
    }
    missing.removeIf(this::findReplaced);
    missing.removeIf(this::isOutsidePattern);
    if (settings.isTailing()) {
      missing.removeIf(this::findCopy);
      missing.removeIf(this::getsSecondLook);
      files.forEach(this::addUnseenGenerations);
    }
    missing.forEach(this::forget);
    return listing();
  }

  private boolean findInPlace(TrackedFile file) {
    ListedFile match = matches.get(file.path);
    return match != null
        && file.hasInodeOf(match.version())
        && claim(match, file, Location.IN_PLACE);
  }

  private boolean findRenamed(TrackedFile file) {
    ListedFile match = matchesByKey.get(file.emitted.inode().key());
    return match != null
        && file.hasInodeOf(match.version())
        && claim(match, file, Location.RENAMED);
  }

  private boolean findDeparted(TrackedFile file) {
    if (file.isDrained) {
      return findCopy(file) || !file.emitted.equals(file.committed);
    }
    if (file.input != null) {
      return depart(
          new ListedFile(file.path, file.input.version(), file, Location.ROTATED_OUT), file);
    }
    // It was rotated while it was not open, as between two runs.
    ListedFile renamed =
        file.isOverwritten || isOutsidePattern(file) ? null : rotated.renamed(file);
    return renamed != null && !isMatch(renamed) && depart(renamed, file);
  }

  /** Another inode under the same name may continue the file, but never with {@code move_to}. */
  private boolean findReplaced(TrackedFile file) {
    ListedFile match = matches.get(file.path);
    return match != null
        && !file.isDrained
        && (settings.moveTo() == null || file.emitted.inode().equals(Inode.UNKNOWN))
        && (!settings.isTailing()
            || isUnread(file)
            || CopyDetection.continues(match.path(), file.emitted))
        && claim(match, file, Location.IN_PLACE);
  }

  /** Whether it has given no record so far: it was empty, or had only a header. */
  private static boolean isUnread(TrackedFile file) {
    return file.emitted.offset() == 0
        && file.emitted.deliveredLength() == FileProgress.NOT_DELIVERED;
  }

  /** Its progress is kept, in case the path is widened again. */
  private boolean isOutsidePattern(TrackedFile file) {
    return !matches.containsKey(file.path) && !Files.notExists(file.path);
  }

  private boolean findCopy(TrackedFile file) {
    RotatedFiles.Copy copy = rotated.copyOf(file, this::isMatch);
    if (copy != null) {
      file.moveTo(copy.listed().version().inode(), copy.repeatedBytes());
    }
    return copy != null && place(copy.listed(), file);
  }

  /**
   * A listing can miss a file that is being renamed, so it is forgotten only at the second miss.
   */
  private boolean getsSecondLook(TrackedFile file) {
    boolean isFirstMiss = !file.wasMissed && !file.isDrained;
    file.wasMissed = true;
    return isFirstMiss && originals.add(file);
  }

  /** Files may have been made and rotated away while the pipeline was stopped or held up. */
  private void addUnseenGenerations(TrackedFile file) {
    ListedFile now = found.get(file);
    boolean isInPlace = now != null && now.isInPlace();
    // Without a record to compare, a file that has been truncated looks as if it had only grown.
    boolean mayBeTruncated = now != null && isUnread(file) && now.modified().isAfter(file.modified);
    if (isInPlace ? !mayBeTruncated : (file.isDrained || isOutsidePattern(file))) {
      return;
    }
    // The search for an open file may read an archive, so it is not repeated at every scan.
    boolean hasJustLeft = !isInPlace && file.input != null && !file.input.isRotatedOut();
    ListedFile place = hasJustLeft ? rotated.whereIs(file) : now;
    for (ListedFile later :
        rotated.generationsAfter(file, place == null ? file.path : place.path())) {
      if (!isPendingCopy(later) && (isInPlace || !isOlderArchive(later, file))) {
        FileVersion version = later.version();
        FileProgress start = FileProgress.start(version.identity(), version.inode());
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
  private boolean isOlderArchive(ListedFile listed, TrackedFile file) {
    if (!RotatedNames.isArchive(listed.path())) {
      return false;
    }
    ListedFile known = file.input == null ? found.get(file) : rotated.whereIs(file);
    return known != null
        && !(RotatedNames.isArchive(known.path()) && listed.modified().isAfter(known.modified()));
  }

  private boolean isPendingCopy(ListedFile listed) {
    if (pending == null) {
      pending = new PendingCopies(originals, matches, quietPeriod);
    }
    return pending.includes(listed);
  }

  private void forget(TrackedFile file) {
    tracker.forget(file);
    // Once forgotten, it must not pass for a later generation of the file that has its name now.
    ListedFile successor = matches.get(file.path);
    if (file.isDrained && successor != null && successor.tracked() != null) {
      successor.tracked().noteModified(file.modified.plus(quietPeriod));
    }
  }

  private boolean isUnknown(ListedFile listed) {
    return !knownKeys.contains(listed.inodeKey());
  }

  private boolean isMatch(ListedFile listed) {
    return matchesByKey.containsKey(listed.inodeKey());
  }

  /** Takes a rotated file for a known one, whether or not its name matches. */
  private boolean place(ListedFile listed, TrackedFile file) {
    ListedFile match = matchesByKey.get(listed.inodeKey());
    return match == null ? depart(listed, file) : claim(match, file, Location.RENAMED);
  }

  private boolean claim(ListedFile match, TrackedFile file, Location location) {
    Path path = FilePaths.absolute(match.path());
    if (file.isOverwritten || !claimed.add(path)) {
      return false;
    }
    file.path = path;
    file.isDrained = false;
    matches.put(path, note(match, file, location));
    return true;
  }

  private boolean depart(ListedFile listed, TrackedFile file) {
    return rotatedOut.add(note(listed, file, Location.ROTATED_OUT));
  }

  private ListedFile note(ListedFile listed, TrackedFile file, Location location) {
    ListedFile known = new ListedFile(listed.path(), listed.version(), file, location);
    knownKeys.add(listed.inodeKey());
    found.put(file, known);
    file.wasMissed = false;
    if (file.input != null) {
      originals.add(file);
    }
    return known;
  }

  private List<ListedFile> listing() {
    List<ListedFile> listing = new ArrayList<>(rotatedOut);
    listing.addAll(matches.values());
    if (settings.isTailing()) {
      // A file that is renamed during the listing may be in it twice.
      listing.removeIf(
          listed -> listed.tracked() == null && (!isUnknown(listed) || isPendingCopy(listed)));
    }
    listing.sort(
        Comparator.comparing((ListedFile listed) -> listed.isInPlace())
            .thenComparing(listed -> listed.isInPlace() ? Instant.MIN : listed.modified()));
    return listing;
  }
}
