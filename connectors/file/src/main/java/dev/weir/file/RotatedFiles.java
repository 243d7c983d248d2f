package dev.weir.file;

import static dev.weir.file.FilePaths.nameOf;
import static java.time.temporal.ChronoUnit.SECONDS;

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

  private final Predicate<ListedFile> isUnknown;
  private final Map<Path, Folder> folders = new HashMap<>();

  private record Folder(NavigableMap<String, ListedFile> byName, Map<String, ListedFile> byKey) {}

  /** A file that continues a known one. */
  record Copy(ListedFile listed, long repeatedBytes) {}

  /**
   * @param isUnknown whether a file on the disk has not been matched with a known one yet
   */
  RotatedFiles(Predicate<ListedFile> isUnknown) {
    this.isUnknown = isUnknown;
  }

  /** Finds a closed file by its key. Keys are reused, so its birth time or content must fit too. */
  @Nullable ListedFile renamed(TrackedFile file) {
    FileProgress known = file.emitted;
    return withKeyOf(file)
        .filter(isUnknown)
        .filter(
            found ->
                found.version().inode().equals(known.inode())
                    || CopyDetection.continues(found.path(), known))
        .findFirst()
        .orElse(null);
  }

  /** Of a file that is held open: its present name or, if it is deleted, its copy. */
  @Nullable ListedFile whereIs(TrackedFile file) {
    return withKeyOf(file)
        .findFirst()
        .or(() -> Optional.ofNullable(copyOf(file, _ -> false)).map(Copy::listed))
        .orElse(null);
  }

  private Stream<ListedFile> withKeyOf(TrackedFile file) {
    return file.names()
        .map(name -> folderOf(name).byKey().get(file.emitted.inode().key()))
        .filter(Objects::nonNull);
  }

  /**
   * The copy of a file that has been truncated or deleted.
   *
   * @param isMatch tells the files that would otherwise be read as new ones, whatever their age
   */
  @Nullable Copy copyOf(TrackedFile file, Predicate<ListedFile> isMatch) {
    if (file.emitted.checkedBytes() == 0) {
      return null;
    }
    // Some tools give a copy its original's time in whole seconds.
    Instant earliest = file.modified.truncatedTo(SECONDS);
    Predicate<ListedFile> isRecent =
        listed -> !file.isDrained && !listed.modified().isBefore(earliest);
    return named(file, RotatedNames::mayBeCopy)
        .filter(isMatch.or(isRecent))
        .sorted(
            Comparator.comparing(
                listed -> Duration.between(file.modified, listed.modified()).abs()))
        .limit(MAX_CANDIDATES)
        .map(candidate -> new Copy(candidate, CopyDetection.repeatedBytes(candidate, file)))
        .filter(copy -> copy.repeatedBytes() > 0)
        .max(Comparator.comparingLong(Copy::repeatedBytes))
        .orElse(null);
  }

  /**
   * The files that have had this one's name after it, and were rotated away unseen.
   *
   * @param place where this one is now, which shows how the others are named
   */
  List<ListedFile> generationsAfter(TrackedFile file, Path place) {
    BiPredicate<String, String> isNamedAlike =
        (name, log) -> RotatedNames.isNumberedLike(name, nameOf(place), log);
    return named(file, isNamedAlike.or(RotatedNames::isGeneration))
        .filter(listed -> !listed.modified().isBefore(file.modified))
        .toList();
  }

  /** Unknown files, oldest first. */
  private Stream<ListedFile> named(TrackedFile file, BiPredicate<String, String> fits) {
    Map<String, ListedFile> byKey = new HashMap<>();
    for (Path log : file.names().toList()) {
      String stem = RotatedNames.stemOf(nameOf(log));
      folderOf(log)
          .byName()
          .subMap(stem, stem + Character.MAX_VALUE)
          .forEach(
              (name, listed) -> {
                if (fits.test(name, nameOf(log)) && isUnknown.test(listed)) {
                  byKey.putIfAbsent(listed.inodeKey(), listed);
                }
              });
    }
    return byKey.values().stream().sorted(Comparator.comparing(each -> each.modified()));
  }

  private Folder folderOf(Path file) {
    return folders.computeIfAbsent(Objects.requireNonNull(file.getParent()), RotatedFiles::list);
  }

  private static Folder list(Path folder) {
    List<Path> files = new ArrayList<>(FilePattern.entries(folder, "*"));
    files.removeIf(path -> !Files.isRegularFile(path));
    NavigableMap<String, ListedFile> byName = new TreeMap<>();
    ListedFile.statAll(files).forEach((path, listed) -> byName.put(nameOf(path), listed));
    return new Folder(byName, ListedFile.byInodeKey(byName.values()));
  }
}
