package dev.weir.file;

import static dev.weir.file.FilePaths.nameOf;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells the new files that must wait, because a rotation is copying or compressing a known file
 * into them. Once the original is truncated or deleted, such a file takes its place.
 */
final class PendingCopies {
  private final Duration quietPeriod;
  private final List<TrackedFile> active;
  private final Map<String, ListedFile> matchesByPath = new HashMap<>();

  /**
   * @param active the files that are open, or have just gone
   * @param quietPeriod after which a copy whose original is still there is a file of its own
   */
  PendingCopies(List<TrackedFile> active, Map<Path, ListedFile> matches, Duration quietPeriod) {
    this.quietPeriod = quietPeriod;
    this.active = active;
    matches.forEach((path, listed) -> matchesByPath.put(path.toString(), listed));
  }

  boolean includes(ListedFile listed) {
    Path path = FilePaths.absolute(listed.path());
    List<ListedFile> logs = matchesExtendedBy(path);
    List<TrackedFile> originals =
        active.stream()
            .filter(file -> file.names().anyMatch(log -> isNamedAfter(path, log)))
            .toList();
    if (logs.isEmpty() && originals.isEmpty()) {
      return false;
    }
    FilePrefix copy = FilePrefix.of(path);
    boolean isRecent = listed.version().changed().plus(quietPeriod).isAfter(Instant.now());
    Stream<Path> places =
        Stream.concat(
            logs.stream().map(ListedFile::path), originals.stream().map(file -> file.path));
    // Truncation is checked last, so that one that happens during these checks is seen.
    return !stillHasItsName(listed)
        || (isRecent
            && places.anyMatch(log -> !log.equals(path) && FilePrefix.of(log).startsWith(copy)))
        || logs.stream().anyMatch(log -> log.tracked() != null && hasLeft(log.tracked()))
        || originals.stream().anyMatch(file -> startsLike(file, copy) && hasLeft(file));
  }

  /** False if another file has taken its name since the listing, and has been read in its place. */
  private static boolean stillHasItsName(ListedFile listed) {
    return ListedFile.statAll(List.of(listed.path())).values().stream()
        .anyMatch(now -> now.version().hasInodeOf(listed.version()));
  }

  /** Whether the file has been truncated or moved away. The next scan then looks for its copy. */
  private static boolean hasLeft(TrackedFile file) {
    if (file.emitted.checkedBytes() == 0 || file.isUnfinishedArchive) {
      return false;
    }
    return (file.prefix == null || file.input == null)
        ? !CopyDetection.continues(file.path, file.emitted)
        : !FilePrefix.of(file.path).startsWith(file.prefix);
  }

  private static boolean startsLike(TrackedFile file, FilePrefix copy) {
    return file.prefix != null && (file.prefix.startsWith(copy) || copy.startsWith(file.prefix));
  }

  /** The matches whose whole name is the start of this one: {@code a.log} for {@code a.log.1}. */
  private List<ListedFile> matchesExtendedBy(Path copy) {
    String text = copy.toString();
    return IntStream.range(text.length() - nameOf(copy).length() + 1, text.length())
        .filter(end -> RotatedNames.isSeparator(text.charAt(end)))
        .mapToObj(end -> matchesByPath.get(text.substring(0, end)))
        .filter(Objects::nonNull)
        .toList();
  }

  private static boolean isNamedAfter(Path copy, Path log) {
    return RotatedNames.mayBeCopy(nameOf(copy), nameOf(log))
        && Objects.equals(copy.getParent(), log.getParent());
  }
}
