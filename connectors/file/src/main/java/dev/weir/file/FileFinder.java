package dev.weir.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Expands a file, folder or glob as a shell does: wildcards pass over hidden names. */
final class FileFinder {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private final Path pattern;
  private final SortedSet<Path> found = new TreeSet<>();

  private FileFinder(Path pattern) {
    this.pattern = pattern;
  }

  /** The regular files that match, in name order. */
  static List<Path> find(Path path) {
    boolean isFolder = Files.isDirectory(path);
    Settings.require(
        isFolder || Files.isRegularFile(path) || !Files.exists(path),
        "path",
        "must be a file, a folder or a glob, not a pipe or a device");
    FileFinder finder = new FileFinder(isFolder ? path.resolve("*") : path);
    finder.expand(requireNonNullElse(path.getRoot(), path.getFileSystem().getPath("")), 0);
    return List.copyOf(finder.found);
  }

  /** Matches the pattern's names from {@code index} on, under {@code base}. */
  private void expand(Path base, int index) {
    if (index == pattern.getNameCount()) {
      if (Files.isRegularFile(base)) {
        found.add(base);
      }
      return;
    }
    String name = pattern.getName(index).toString();
    if (name.equals("**")) {
      expandAtAnyDepth(base, index);
    } else if (WILDCARD.matcher(name).find() && !Files.exists(base.resolve(name))) {
      entries(base, name).forEach(entry -> expand(entry, index + 1));
    } else {
      expand(base.resolve(pattern.getName(index)), index + 1);
    }
  }

  private void expandAtAnyDepth(Path base, int index) {
    expand(base, index + 1);
    for (Path entry : entries(base, "*")) {
      if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
        expandAtAnyDepth(entry, index);
      } else if (index + 1 == pattern.getNameCount()) {
        expand(entry, index + 1);
      }
    }
  }

  private static List<Path> entries(Path folder, String glob) {
    List<Path> visible = new ArrayList<>();
    if (!Files.isDirectory(folder)) {
      return visible;
    }
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      for (Path entry : entries) {
        if (glob.startsWith(".") || !entry.getFileName().toString().startsWith(".")) {
          visible.add(entry);
        }
      }
      return visible;
    } catch (IOException e) {
      throw Disk.readFailure(folder, e);
    } catch (PatternSyntaxException e) {
      throw Errors.CONFIGURATION_INVALID
          .because("is not a valid glob: " + e.getDescription())
          .with(ErrorField.SETTING, "path");
    }
  }
}
