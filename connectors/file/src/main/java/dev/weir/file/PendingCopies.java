package dev.weir.file;

import static dev.weir.file.RotatedNames.nameOf;

import dev.weir.file.FileTracker.Visit;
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
  private final Map<String, Visit> matchesByPath = new HashMap<>();

  /**
   * @param active the files that are open, or have just gone
   * @param quietPeriod after which a copy whose original is still there is a file of its own
   */
  PendingCopies(List<TrackedFile> active, Map<Path, Visit> matches, Duration quietPeriod) {
    this.quietPeriod = quietPeriod;
    this.active = active;
    matches.forEach((path, visit) -> matchesByPath.put(path.toString(), visit));
  }

  boolean includes(Visit visit) {
    Path path = TrackedFile.absolute(visit.path());
    List<Visit> logs = matchesExtendedBy(path);
    List<TrackedFile> originals =
        active.stream()
            .filter(file -> file.names().anyMatch(log -> isNamedAfter(path, log)))
            .toList();
    if (logs.isEmpty() && originals.isEmpty()) {
      return false;
    }
    Head copy = Head.of(path);
    boolean isRecent = visit.version().changed().plus(quietPeriod).isAfter(Instant.now());
    Stream<Path> places =
        Stream.concat(logs.stream().map(Visit::path), originals.stream().map(file -> file.path));
    // Truncation is checked last, so that one that happens during these checks is seen.
    return !stillHasItsName(visit)
        || (isRecent && places.anyMatch(log -> !log.equals(path) && Head.of(log).startsWith(copy)))
        || logs.stream().anyMatch(log -> log.file() != null && hasLeft(log.file()))
        || originals.stream().anyMatch(file -> startsLike(file, copy) && hasLeft(file));
  }

  /** False if another file has taken its name since the listing, and has been read in its place. */
  private static boolean stillHasItsName(Visit visit) {
    return FileTracker.look(List.of(visit.path())).values().stream()
        .anyMatch(now -> now.version().hasNodeOf(visit.version()));
  }

  /** Whether the file has been truncated or moved away. The next scan then looks for its copy. */
  private static boolean hasLeft(TrackedFile file) {
    if (file.handed.checkedBytes() == 0 || file.isUnendedArchive) {
      return false;
    }
    return (file.head == null || file.input == null)
        ? !Copies.continues(file.path, file.handed)
        : !Head.of(file.path).startsWith(file.head);
  }

  private static boolean startsLike(TrackedFile file, Head copy) {
    return file.head != null && (file.head.startsWith(copy) || copy.startsWith(file.head));
  }

  /** The matches whose whole name is the start of this one: {@code a.log} for {@code a.log.1}. */
  private List<Visit> matchesExtendedBy(Path copy) {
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
