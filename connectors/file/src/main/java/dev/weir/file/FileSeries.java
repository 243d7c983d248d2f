package dev.weir.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The files of one sink, which have names like {@code orders-20260102T030405678Z.jsonl}.
 *
 * @param first the file that the user named, which is the first of the series
 * @param before the part of a name before its time
 * @param after the part of a name after its time
 */
record FileSeries(Path directory, @Nullable Path first, String before, String after) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  static FileSeries of(FileSinkSettings settings, String formatExtension) {
    if (settings.path() == null) {
      Path directory = requireNonNull(settings.directory());
      return new FileSeries(directory, null, settings.prefix() + "-", "." + formatExtension);
    }
    Path first = settings.path().toAbsolutePath();
    String name = first.getFileName().toString();
    int stem = stemLength(name);
    // An underscore sorts after the first file's dot, which a hyphen would not.
    return new FileSeries(
        requireNonNull(first.getParent()),
        first,
        name.substring(0, stem) + "_",
        name.substring(stem));
  }

  /** The extension without its dot, or empty if there is none. */
  static String extensionOf(Path file) {
    String name = file.getFileName().toString();
    return name.substring(Math.min(stemLength(name) + 1, name.length()));
  }

  /** Describes where the files are. It is the same in every run, and names the sink's journal. */
  String description() {
    String timed = before + "*" + after;
    return first == null
        ? directory + directory.getFileSystem().getSeparator() + timed
        : first + ", then " + timed;
  }

  /** The existing files of the series, oldest first. */
  List<Path> list() throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(directory, file -> timeOf(file) != null)) {
      entries.forEach(files::add);
    } catch (NoSuchFileException _) {
      return List.of();
    }
    files.sort(null);
    if (first != null && Files.exists(first, LinkOption.NOFOLLOW_LINKS)) {
      files.addFirst(first);
    }
    return files;
  }

  long totalBytes() throws IOException {
    // A file that is deleted meanwhile has the length 0.
    return list().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /** A name that sorts after all the others, even if the clock has gone back. */
  Path next(Instant now) throws IOException {
    List<Path> files = list();
    if (files.isEmpty() && first != null) {
      return first;
    }
    Instant last = files.isEmpty() ? null : timeOf(files.getLast());
    Instant time = last == null || last.plusMillis(1).isBefore(now) ? now : last.plusMillis(1);
    return at(time);
  }

  Path at(Instant time) {
    return directory.resolve(before + TIME.format(time) + after);
  }

  private @Nullable Instant timeOf(Path file) {
    String name = file.getFileName().toString();
    int end = name.length() - after.length();
    if (before.length() > end || !name.startsWith(before) || !name.endsWith(after)) {
      return null;
    }
    try {
      return TIME.parse(name.substring(before.length(), end), Instant::from);
    } catch (DateTimeParseException _) {
      return null;
    }
  }

  private static int stemLength(String name) {
    int dot = name.lastIndexOf('.');
    return dot > 0 ? dot : name.length();
  }
}
