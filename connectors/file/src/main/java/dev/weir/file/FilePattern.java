package dev.weir.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A file, folder or glob, which expands as in a shell: wildcards do not match hidden names. */
final class FilePattern {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final String ANY_DEPTH = "**";

  private final Path pattern;
  private final Path root;

  FilePattern(Path path) {
    boolean isFolder = Files.isDirectory(path);
    Settings.require(
        isFolder || Files.isRegularFile(path) || !Files.exists(path),
        "path",
        "must be a file, a folder or a glob, not a pipe or a device");
    this.pattern = isFolder ? path.resolve("*") : path;
    this.root = requireNonNullElse(path.getRoot(), path.getFileSystem().getPath(""));
  }

  Path glob() {
    return pattern;
  }

  /** The deepest folder that all matches are under. */
  Path folder() {
    Path folder = root;
    for (int i = 0; i < pattern.getNameCount() - 1; i++) {
      if (isWildcard(folder, pattern.getName(i).toString())) {
        break;
      }
      folder = folder.resolve(pattern.getName(i));
    }
    return folder;
  }

  boolean hasWildcards() {
    return WILDCARD.matcher(pattern.toString()).find();
  }

  /** True if the glob has {@code **}. Otherwise all matches are at the same depth. */
  boolean matchesAtAnyDepth() {
    return pattern.toString().contains(ANY_DEPTH);
  }

  /** The regular files that match, in {@link NameOrder}. */
  List<Path> find() {
    Set<Path> found = new HashSet<>();
    expand(root, 0, found);
    return NameOrder.sort(found);
  }

  /** Whether a file of this name would match, if there were one. Links are not followed. */
  boolean wouldMatch(Path file) {
    return matches(FilePaths.absolute(pattern), 0, FilePaths.absolute(file), 0);
  }

  /** Whether this file would be read, under its own name or through a link. */
  boolean wouldRead(Path file) {
    Path real = FilePaths.real(file);
    return wouldMatch(file)
        || matches(FilePaths.real(pattern), 0, real, 0)
        || find().stream()
            .filter(Files::isSymbolicLink)
            .map(FilePaths::real)
            .anyMatch(real::equals);
  }

  private static boolean matches(Path glob, int index, Path file, int depth) {
    if (index == glob.getNameCount() || depth == file.getNameCount()) {
      return index == glob.getNameCount() && depth == file.getNameCount();
    }
    String name = glob.getName(index).toString();
    boolean fits =
        glob.getName(index).equals(file.getName(depth))
            || (WILDCARD.matcher(name).find() && nameMatcher(file, name).test(file.getName(depth)));
    return (fits && matches(glob, index + 1, file, depth + 1))
        || (name.equals(ANY_DEPTH)
            && (matches(glob, index + 1, file, depth)
                || (fits && matches(glob, index, file, depth + 1))));
  }

  private static boolean isWildcard(Path base, String name) {
    return WILDCARD.matcher(name).find() && !Files.exists(base.resolve(name));
  }

  /** Matches the pattern's names from {@code index} on, under {@code base}. */
  private void expand(Path base, int index, Set<Path> found) {
    if (index == pattern.getNameCount()) {
      if (Files.isRegularFile(base)) {
        found.add(base);
      }
      return;
    }
    String name = pattern.getName(index).toString();
    if (name.equals(ANY_DEPTH)) {
      expandAtAnyDepth(base, index, found);
    } else if (isWildcard(base, name)) {
      entries(base, name).forEach(entry -> expand(entry, index + 1, found));
    } else {
      expand(base.resolve(pattern.getName(index)), index + 1, found);
    }
  }

  private void expandAtAnyDepth(Path base, int index, Set<Path> found) {
    expand(base, index + 1, found);
    for (Path entry : entries(base, "*")) {
      if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
        expandAtAnyDepth(entry, index, found);
      } else if (index + 1 == pattern.getNameCount()) {
        expand(entry, index + 1, found);
      }
    }
  }

  static List<Path> entries(Path folder, String glob) {
    List<Path> visible = new ArrayList<>();
    if (!Files.isDirectory(folder)) {
      return visible;
    }
    Predicate<Path> matcher = nameMatcher(folder, glob);
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(folder, entry -> matcher.test(entry.getFileName()))) {
      entries.forEach(visible::add);
      return visible;
    } catch (IOException e) {
      throw Disk.readFailure(folder, e);
    }
  }

  private static Predicate<Path> nameMatcher(Path near, String glob) {
    try {
      PathMatcher matcher = near.getFileSystem().getPathMatcher("glob:" + glob);
      return name ->
          (glob.startsWith(".") || !name.toString().startsWith(".")) && matcher.matches(name);
    } catch (PatternSyntaxException e) {
      throw Errors.CONFIGURATION_INVALID
          .because("is not a valid glob: " + e.getDescription())
          .with(ErrorField.SETTING, "path");
    }
  }
}
