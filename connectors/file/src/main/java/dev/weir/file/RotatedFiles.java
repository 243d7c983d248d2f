package dev.weir.file;

import static dev.weir.file.RotatedNames.nameOf;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.weir.file.FileTracker.Visit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what rotation has made of a followed file, beside it and beside the target of its link. It
 * serves one look at the disk, and lists a folder when it first needs it.
 */
final class RotatedFiles {
  /** How many files are read in search of a copy: those modified nearest to the original. */
  private static final int MAX_CANDIDATES = 8;

  private final Predicate<Visit> isUnknown;
  private final Map<Path, Folder> folders = new HashMap<>();

  private record Folder(NavigableMap<String, Visit> byName, Map<String, Visit> byKey) {}

  /** A file that continues a known one. */
  record Copy(Visit visit, long repeatedBytes) {}

  /**
   * @param isUnknown whether a file on the disk has not been matched with a known one yet
   */
  RotatedFiles(Predicate<Visit> isUnknown) {
    this.isUnknown = isUnknown;
  }

  /** Finds a closed file by its key. Keys are reused, so its birth time or content must fit too. */
  @Nullable Visit renamed(TrackedFile file) {
    Progress known = file.handed;
    return withKeyOf(file)
        .filter(isUnknown)
        .filter(
            found ->
                found.version().node().equals(known.node())
                    || Copies.continues(found.path(), known))
        .findFirst()
        .orElse(null);
  }

  /** Of a file that is held open: its present name or, if it is deleted, its copy. */
  @Nullable Visit whereIs(TrackedFile file) {
    return withKeyOf(file)
        .findFirst()
        .or(() -> Optional.ofNullable(copyOf(file, _ -> false)).map(Copy::visit))
        .orElse(null);
  }

  private Stream<Visit> withKeyOf(TrackedFile file) {
    return file.names()
        .map(name -> folderOf(name).byKey().get(file.handed.node().key()))
        .filter(Objects::nonNull);
  }

  /**
   * The copy of a file that has been truncated or deleted.
   *
   * @param isMatch tells the files that would otherwise be read as new ones, whatever their age
   */
  @Nullable Copy copyOf(TrackedFile file, Predicate<Visit> isMatch) {
    if (file.handed.checkedBytes() == 0) {
      return null;
    }
    // Some tools give a copy its original's time in whole seconds.
    Instant earliest = file.modified.truncatedTo(SECONDS);
    Predicate<Visit> isRecent =
        visit -> !file.isRetired && !visit.version().modified().isBefore(earliest);
    return named(file, RotatedNames::mayBeCopy)
        .filter(isMatch.or(isRecent))
        .sorted(
            Comparator.comparing(
                visit -> Duration.between(file.modified, visit.version().modified()).abs()))
        .limit(MAX_CANDIDATES)
        .map(candidate -> new Copy(candidate, Copies.repeatedBytes(candidate, file)))
        .filter(copy -> copy.repeatedBytes() > 0)
        .max(Comparator.comparingLong(Copy::repeatedBytes))
        .orElse(null);
  }

  /**
   * The files that have had this one's name after it, and were rotated away unseen.
   *
   * @param place where this one is now, which shows how the others are named
   */
  List<Visit> generationsAfter(TrackedFile file, Path place) {
    BiPredicate<String, String> isNamedAlike =
        (name, log) -> RotatedNames.isNumberedLike(name, nameOf(place), log);
    return named(file, isNamedAlike.or(RotatedNames::isGeneration))
        .filter(visit -> !visit.version().modified().isBefore(file.modified))
        .toList();
  }

  /** Unknown files, oldest first. */
  private Stream<Visit> named(TrackedFile file, BiPredicate<String, String> fits) {
    Map<String, Visit> byKey = new HashMap<>();
    for (Path log : file.names().toList()) {
      String stem = RotatedNames.stemOf(nameOf(log));
      folderOf(log)
          .byName()
          .subMap(stem, stem + Character.MAX_VALUE)
          .forEach(
              (name, visit) -> {
                if (fits.test(name, nameOf(log)) && isUnknown.test(visit)) {
                  byKey.putIfAbsent(visit.version().node().key(), visit);
                }
              });
    }
    return byKey.values().stream().sorted(Comparator.comparing(each -> each.version().modified()));
  }

  private Folder folderOf(Path file) {
    return folders.computeIfAbsent(Objects.requireNonNull(file.getParent()), RotatedFiles::list);
  }

  private static Folder list(Path folder) {
    List<Path> files = new ArrayList<>(FilePattern.entries(folder, "*"));
    files.removeIf(path -> !Files.isRegularFile(path));
    NavigableMap<String, Visit> byName = new TreeMap<>();
    FileTracker.look(files).forEach((path, visit) -> byName.put(nameOf(path), visit));
    return new Folder(byName, FileTracker.byNodeKey(byName.values()));
  }
}
