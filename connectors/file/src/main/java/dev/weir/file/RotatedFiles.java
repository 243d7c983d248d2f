package dev.weir.file;

import static dev.weir.file.FilePaths.nameOf;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Searches for the renamed files, copies and archives that rotation leaves in a followed file's
 * folder, and in the folder of its link's target. One instance serves one scan, and lists each
 * folder at most once.
 */
final class RotatedFiles {
  /** The most files to read in search of a copy: those closest in time to the original. */
  private static final int MAX_CANDIDATES = 8;

  private final Predicate<ListedFile> isUnknown;
  private final Map<Path, Folder> folders = new HashMap<>();

  private record Folder(NavigableMap<String, ListedFile> byName, Map<String, ListedFile> byKey) {}

  /** A copy of a tracked file, and how many of the bytes that were read it repeats. */
  record Copy(ListedFile listed, long repeatedBytes) {}

  /**
   * @param isUnknown tests that a file on the disk has not been paired with a tracked file yet
   */
  RotatedFiles(Predicate<ListedFile> isUnknown) {
    this.isUnknown = isUnknown;
  }

  /** Finds a closed file by inode. Inodes are reused, so birth time or content must match. */
  @Nullable ListedFile locateClosed(TrackedFile file) {
    FileProgress known = file.emitted;
    return withKeyOf(file)
        .filter(isUnknown)
        .filter(
            found ->
                found.version().inode().equals(known.inode()) || known.isContinuedBy(found.path()))
        .findFirst()
        .orElse(null);
  }

  /** Finds an open file under its current name or, if it has been deleted, finds its copy. */
  @Nullable ListedFile locateOpen(TrackedFile file) {
    return withKeyOf(file)
        .findFirst()
        .or(() -> copyOf(file, _ -> false).map(Copy::listed))
        .orElse(null);
  }

  private Stream<ListedFile> withKeyOf(TrackedFile file) {
    return file.names()
        .map(name -> folderOf(name).byKey().get(file.emitted.inode().key()))
        .filter(Objects::nonNull);
  }

  /**
   * Finds the copy of a file that has been truncated or deleted.
   *
   * @param isMatch tests whether the source's path matches a file. Such a file is a candidate
   *     whatever its age, since it would otherwise be read as a new one.
   */
  Optional<Copy> copyOf(TrackedFile file, Predicate<ListedFile> isMatch) {
    if (file.emitted.checkedBytes() == 0) {
      return Optional.empty();
    }
    // Some tools give a copy the original's modification time, rounded down to seconds.
    Instant earliest = file.modified.truncatedTo(SECONDS);
    Predicate<ListedFile> isRecent =
        listed -> !file.isDrained && !listed.modified().isBefore(earliest);
    return unknownFilesNamed(file, RotatedNames::mayBeCopy)
        .filter(isMatch.or(isRecent))
        .sorted(
            Comparator.comparing(
                listed -> Duration.between(file.modified, listed.modified()).abs()))
        .limit(MAX_CANDIDATES)
        .map(candidate -> new Copy(candidate, repeatedBytes(candidate, file)))
        .filter(copy -> copy.repeatedBytes() > 0)
        .max(Comparator.comparingLong(Copy::repeatedBytes));
  }

  /**
   * Finds the files that had this file's name after it, and were rotated before any scan saw them.
   *
   * @param rotatedPath this file's current path, which shows how rotated files are named
   */
  List<ListedFile> rotatedAfter(TrackedFile file, Path rotatedPath) {
    BiPredicate<String, String> isNamedAlike =
        (name, log) -> RotatedNames.isNumberedLike(name, nameOf(rotatedPath), log);
    return unknownFilesNamed(file, isNamedAlike.or(RotatedNames::isRotatedName))
        .filter(listed -> !listed.modified().isBefore(file.modified))
        .toList();
  }

  /** The unpaired files whose names pass the test against this file's name, oldest first. */
  private Stream<ListedFile> unknownFilesNamed(
      TrackedFile file, BiPredicate<String, String> nameMatches) {
    Map<String, ListedFile> byKey = new HashMap<>();
    for (Path log : file.names().toList()) {
      String stem = RotatedNames.stemOf(nameOf(log));
      for (ListedFile listed :
          folderOf(log).byName.subMap(stem, stem + Character.MAX_VALUE).values()) {
        if (nameMatches.test(nameOf(listed.path()), nameOf(log)) && isUnknown.test(listed)) {
          byKey.putIfAbsent(listed.inodeKey(), listed);
        }
      }
    }
    return byKey.values().stream().sorted(Comparator.comparing(ListedFile::modified));
  }

  private Folder folderOf(Path file) {
    return folders.computeIfAbsent(Objects.requireNonNull(file.getParent()), RotatedFiles::list);
  }

  private static Folder list(Path path) {
    Folder folder = new Folder(new TreeMap<>(), new HashMap<>());
    for (Path file : FilePattern.entries(path, "*")) {
      if (Files.isRegularFile(file)) {
        ListedFile.stat(file).ifPresent(listed -> folder.byName.put(nameOf(file), listed));
      }
    }
    folder.byName.values().forEach(listed -> folder.byKey.putIfAbsent(listed.inodeKey(), listed));
    return folder;
  }

  /**
   * Counts how many of the bytes read from the original this file repeats, once decompressed. That
   * is all of them, or the file's length if it is a shorter copy, or else 0.
   */
  private static long repeatedBytes(ListedFile listed, TrackedFile original) {
    Path file = listed.path();
    long read = original.emitted.checkedBytes();
    CRC32C checksum = new CRC32C();
    byte[] block = new byte[BlockStream.BLOCK_BYTES];
    try (CheckedContent raw = new CheckedContent(file);
        InputStream content = Compression.decompress(raw)) {
      for (long length = 0; length < read; ) {
        int count = content.read(block, 0, (int) Math.min(read - length, block.length));
        if (count < 0) {
          return isEarlierCopy(listed, original) ? length : 0;
        }
        checksum.update(block, 0, count);
        length += count;
      }
      return checksum.getValue() == original.emitted.checksum() ? read : 0;
    } catch (IOException | WeirException _) {
      // If the source's path matches this file, the failure is reported when it is read.
      return 0;
    }
  }

  /**
   * The checksum cannot verify a shorter file, and only its prefix can be compared. So it must also
   * be older than the original's last write, or be an archive, which may be made at any time.
   */
  private static boolean isEarlierCopy(ListedFile listed, TrackedFile original) {
    Instant latest = original.modified.plus(FileVersion.COARSEST_TICK);
    return (listed.modified().isBefore(latest) || RotatedNames.isArchive(listed.path()))
        && original.prefix != null
        && original.prefix.startsWith(FilePrefix.of(listed.path()));
  }
}
