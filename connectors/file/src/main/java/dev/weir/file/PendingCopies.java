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
 * Recognises new files into which a rotation is still copying or compressing a tracked file.
 * Reading one now would deliver its records twice. Once the original is truncated or deleted, the
 * copy continues it.
 */
final class PendingCopies {
  private final Duration quietPeriod;
  private final List<TrackedFile> openOriginals;
  private final Map<String, ListedFile> matchesByPath = new HashMap<>();

  /**
   * @param openOriginals the tracked files that are open, or have just gone missing
   * @param quietPeriod after this time, a copy whose original still exists counts as a new file
   */
  PendingCopies(
      List<TrackedFile> openOriginals, Map<Path, ListedFile> matches, Duration quietPeriod) {
    this.quietPeriod = quietPeriod;
    this.openOriginals = openOriginals;
    matches.forEach((path, listed) -> matchesByPath.put(path.toString(), listed));
  }

  /** True if the file must be left for a later scan. */
  boolean includes(ListedFile listed) {
    Path path = FilePaths.absolute(listed.path());
    List<ListedFile> logs = matchesExtendedBy(path);
    List<TrackedFile> originals =
        openOriginals.stream()
            .filter(file -> file.names().anyMatch(log -> isNamedAfter(path, log)))
            .toList();
    if (logs.isEmpty() && originals.isEmpty()) {
      return false;
    }
    FilePrefix copy = FilePrefix.of(path);
    boolean isRecent = listed.version().changed().plus(quietPeriod).isAfter(Instant.now());
    Stream<Path> originalPaths =
        Stream.concat(
            logs.stream().map(ListedFile::path), originals.stream().map(file -> file.path));
    // Truncation is checked last, so that a truncation during the other checks is noticed.
    return !listed.stillHasItsName()
        || (isRecent
            && originalPaths.anyMatch(
                log -> !log.equals(path) && FilePrefix.of(log).startsWith(copy)))
        || logs.stream().anyMatch(log -> log.tracked() != null && isTruncatedOrMoved(log.tracked()))
        || originals.stream().anyMatch(file -> startsLike(file, copy) && isTruncatedOrMoved(file));
  }

  /** If this is true, the next scan looks for the file's copy. */
  private static boolean isTruncatedOrMoved(TrackedFile file) {
    if (file.emitted.checkedBytes() == 0 || file.isUnfinishedArchive) {
      return false;
    }
    return (file.prefix == null || file.input == null)
        ? !file.emitted.isContinuedBy(file.path)
        : !FilePrefix.of(file.path).startsWith(file.prefix);
  }

  private static boolean startsLike(TrackedFile file, FilePrefix copy) {
    return file.prefix != null && (file.prefix.startsWith(copy) || copy.startsWith(file.prefix));
  }

  /** The matching files whose whole name starts this one's: {@code a.log} for {@code a.log.1}. */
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
