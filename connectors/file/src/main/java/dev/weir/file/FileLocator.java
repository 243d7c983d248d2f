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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds each tracked file on the disk after any rotation, and forgets those that are gone. One
 * instance serves one scan.
 *
 * <p>It tries these cases in order. Each {@code find} method returns true if the file is accounted
 * for, so that later cases need not consider it.
 *
 * <ol>
 *   <li>In place: the same inode under the same name.
 *   <li>Renamed: the same inode under another name that matches the source's path.
 *   <li>Rotated out: the same inode, deleted or under a name that does not match.
 *   <li>Replaced: another inode under the same name.
 *   <li>Copied: another file that starts with the same bytes, as after logrotate's {@code
 *       copytruncate} or {@code compress}.
 * </ol>
 *
 * <p>The result is a guess. {@link FileScanner} resumes a file only if its checksum confirms it.
 */
final class FileLocator {
  private final Set<TrackedFile> tracked;
  private final FileSourceSettings settings;
  private final Duration quietPeriod;

  /** The files that match the source's path, by absolute path. */
  private final Map<Path, ListedFile> matches = new LinkedHashMap<>();

  private final Map<String, ListedFile> matchesByKey = new HashMap<>();
  private final Set<Path> assignedPaths = new HashSet<>();

  /** The inode keys of the files on the disk that have been paired with a tracked file. */
  private final Set<String> knownKeys = new HashSet<>();

  private final List<ListedFile> rotatedOut = new ArrayList<>();

  /** Where each known file has been found. */
  private final Map<TrackedFile, ListedFile> found = new HashMap<>();

  /** The open and the newly missing files, which a rotation may be copying right now. */
  private final List<TrackedFile> originals = new ArrayList<>();

  private final RotatedFiles rotatedFiles = new RotatedFiles(this::isUnknown);

  private @Nullable PendingCopies pending;

  FileLocator(
      Set<TrackedFile> tracked,
      FileSourceSettings settings,
      Duration quietPeriod,
      List<Path> paths) {
    this.tracked = tracked;
    this.settings = settings;
    this.quietPeriod = quietPeriod;
    for (Path path : paths) {
      ListedFile.stat(path).ifPresent(listed -> matches.put(FilePaths.absolute(path), listed));
    }
    dropLinksToOtherMatches();
    matches.values().forEach(match -> matchesByKey.putIfAbsent(match.inodeKey(), match));
  }

  /** Drops a link such as {@code latest.log} if its target matches too, so that it is read once. */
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

  /** Returns the files to read, in order, each with the tracked file that it continues. */
  List<ListedFile> locate() {
    List<TrackedFile> files = List.copyOf(tracked);
    List<TrackedFile> missing = new ArrayList<>(files);
    // After a crash, a truncated file and its successor may both be known, with one inode.
    missing.sort(Comparator.comparing((TrackedFile file) -> file.modified).reversed());
    missing.removeIf(this::findInPlace);
    if (settings.follow()) {
      missing.removeIf(this::findRenamed);
    }
    if (settings.isTailing()) {
      missing.removeIf(this::findRotatedOut);
    }
    missing.removeIf(this::findReplaced);
    missing.removeIf(this::isOutsidePattern);
    if (settings.isTailing()) {
      missing.removeIf(this::findCopy);
      missing.removeIf(this::keepUntilNextScan);
      files.forEach(this::addMissedRotations);
    }
    missing.forEach(this::forget);
    return inReadingOrder();
  }

  private boolean findInPlace(TrackedFile file) {
    ListedFile match = matches.get(file.path);
    return match != null
        && file.hasInodeOf(match.version())
        && assignMatch(match, file, Location.IN_PLACE);
  }

  private boolean findRenamed(TrackedFile file) {
    ListedFile match = matchesByKey.get(file.emitted.inode().key());
    return match != null
        && file.hasInodeOf(match.version())
        && assignMatch(match, file, Location.RENAMED);
  }

  /** A drained file stays tracked until it is committed, or if it has reappeared as a copy. */
  private boolean findRotatedOut(TrackedFile file) {
    if (file.isDrained) {
      return findCopy(file) || !file.emitted.equals(file.committed);
    }
    if (file.input != null) {
      return addRotatedOut(
          new ListedFile(file.path, file.input.version(), file, Location.ROTATED_OUT), file);
    }
    // It was rotated while it was not open, as between two runs.
    ListedFile renamed =
        file.isOverwritten || isOutsidePattern(file) ? null : rotatedFiles.locateClosed(file);
    return renamed != null && !isMatch(renamed) && addRotatedOut(renamed, file);
  }

  /**
   * Another inode under the same name may continue the file, as after an atomic rewrite. With
   * {@code move_to} it is always a new file, since the old one may have been moved.
   */
  private boolean findReplaced(TrackedFile file) {
    ListedFile match = matches.get(file.path);
    return match != null
        && !file.isDrained
        && (settings.moveTo() == null || file.emitted.inode().equals(Inode.UNKNOWN))
        && (!settings.isTailing()
            || hasNoRecordYet(file)
            || file.emitted.isContinuedBy(match.path()))
        && assignMatch(match, file, Location.IN_PLACE);
  }

  /** True if the file has been empty so far, or has had only a header. */
  private static boolean hasNoRecordYet(TrackedFile file) {
    return file.emitted.offset() == 0
        && file.emitted.deliveredLength() == FileProgress.NOT_DELIVERED;
  }

  /** True if the file exists but no longer matches. It stays tracked for a wider path. */
  private boolean isOutsidePattern(TrackedFile file) {
    return !matches.containsKey(file.path) && !Files.notExists(file.path);
  }

  private boolean findCopy(TrackedFile file) {
    RotatedFiles.Copy copy = rotatedFiles.copyOf(file, this::isMatch).orElse(null);
    if (copy != null) {
      file.continueIn(copy.listed().version().inode(), copy.repeatedBytes());
    }
    return copy != null && assignRotated(copy.listed(), file);
  }

  /** A listing can miss a file that is being renamed, so one miss is tolerated. */
  private boolean keepUntilNextScan(TrackedFile file) {
    boolean isFirstMiss = !file.wasMissed && !file.isDrained;
    file.wasMissed = true;
    return isFirstMiss && originals.add(file);
  }

  /**
   * Adds the files that were created under this file's name and rotated away between two scans, as
   * while the pipeline was stopped or its sink was slow.
   */
  private void addMissedRotations(TrackedFile file) {
    ListedFile current = found.get(file);
    boolean isInPlace = current != null && current.isInPlace();
    // With no bytes to compare, a truncated file cannot be told from one that has only grown.
    boolean mayBeTruncated =
        current != null && hasNoRecordYet(file) && current.modified().isAfter(file.modified);
    if (isInPlace ? !mayBeTruncated : (file.isDrained || isOutsidePattern(file))) {
      return;
    }
    // The search for an open file may read an archive, so it is not repeated at every scan.
    boolean wasJustRotatedOut = !isInPlace && file.input != null && !file.input.isRotatedOut();
    ListedFile location = wasJustRotatedOut ? rotatedFiles.locateOpen(file) : current;
    for (ListedFile later :
        rotatedFiles.rotatedAfter(file, location == null ? file.path : location.path())) {
      if (!isPendingCopy(later) && (isInPlace || !isOlderArchive(later, file))) {
        FileVersion version = later.version();
        FileProgress start = FileProgress.start(version.identity(), version.inode());
        var entry = new Checkpoint.Entry(file.path, start, file.realPath, version.modified());
        TrackedFile missed = new TrackedFile(entry);
        tracked.add(missed);
        assignRotated(later, missed);
      }
    }
  }

  /**
   * True if the listed file is an archive of the tracked file or of an earlier one. An archive's
   * modification time may be the time of compression, so it counts as later only if it is newer
   * than the tracked file's own archive.
   */
  private boolean isOlderArchive(ListedFile listed, TrackedFile file) {
    if (!RotatedNames.isArchive(listed.path())) {
      return false;
    }
    ListedFile known = file.input == null ? found.get(file) : rotatedFiles.locateOpen(file);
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
    tracked.remove(file);
    // Otherwise the next scan could take the forgotten file for a missed rotation of its successor.
    ListedFile successor = matches.get(file.path);
    if (file.isDrained && successor != null && successor.tracked() != null) {
      successor.tracked().advanceModified(file.modified.plus(quietPeriod));
    }
  }

  private boolean isUnknown(ListedFile listed) {
    return !knownKeys.contains(listed.inodeKey());
  }

  private boolean isMatch(ListedFile listed) {
    return matchesByKey.containsKey(listed.inodeKey());
  }

  /** Pairs a rotated file with a tracked one, whether or not its name matches the source's path. */
  private boolean assignRotated(ListedFile listed, TrackedFile file) {
    ListedFile match = matchesByKey.get(listed.inodeKey());
    return match == null ? addRotatedOut(listed, file) : assignMatch(match, file, Location.RENAMED);
  }

  /** Returns false if the match is taken, or the tracked file can only continue in a copy. */
  private boolean assignMatch(ListedFile match, TrackedFile file, Location location) {
    Path path = FilePaths.absolute(match.path());
    if (file.isOverwritten || !assignedPaths.add(path)) {
      return false;
    }
    file.path = path;
    file.isDrained = false;
    matches.put(path, recordFound(match, file, location));
    return true;
  }

  private boolean addRotatedOut(ListedFile listed, TrackedFile file) {
    return rotatedOut.add(recordFound(listed, file, Location.ROTATED_OUT));
  }

  private ListedFile recordFound(ListedFile listed, TrackedFile file, Location location) {
    ListedFile known = new ListedFile(listed.path(), listed.version(), file, location);
    knownKeys.add(listed.inodeKey());
    found.put(file, known);
    file.wasMissed = false;
    if (file.input != null) {
      originals.add(file);
    }
    return known;
  }

  /** Rotated files come first, oldest first. The others follow in name order. */
  private List<ListedFile> inReadingOrder() {
    List<ListedFile> listing = new ArrayList<>(rotatedOut);
    listing.addAll(matches.values());
    if (settings.isTailing()) {
      // A file that is renamed during the listing may be in it twice.
      listing.removeIf(
          listed -> listed.tracked() == null && (!isUnknown(listed) || isPendingCopy(listed)));
    }
    listing.sort(
        Comparator.comparing(ListedFile::isInPlace)
            .thenComparing(listed -> listed.isInPlace() ? Instant.MIN : listed.modified()));
    return listing;
  }
}
