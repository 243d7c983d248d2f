package dev.weir.file;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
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

/** The files of one sink, which have names like {@code orders-20260102T030405678Z.jsonl}. */
record FileSeries(Path directory, String prefix, String extension) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Oldest first. */
  List<Path> list() throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(directory, file -> timeOf(file) != null)) {
      entries.forEach(files::add);
    } catch (NoSuchFileException _) {
      return List.of();
    }
    files.sort(null);
    return files;
  }

  long totalBytes() throws IOException {
    // A file that is deleted meanwhile has the length 0.
    return list().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /** A name that sorts after all the others, even if the clock has gone back. */
  Path next(Instant now) throws IOException {
    List<Path> files = list();
    Instant last = files.isEmpty() ? null : timeOf(files.getLast());
    Instant time = last == null || last.plusMillis(1).isBefore(now) ? now : last.plusMillis(1);
    return directory.resolve(prefix + "-" + TIME.format(time) + "." + extension);
  }

  private @Nullable Instant timeOf(Path file) {
    String name = file.getFileName().toString();
    int start = prefix.length() + 1;
    int end = name.length() - extension.length() - 1;
    if (start > end || !name.startsWith(prefix + "-") || !name.endsWith("." + extension)) {
      return null;
    }
    try {
      return TIME.parse(name.substring(start, end), Instant::from);
    } catch (DateTimeParseException _) {
      return null;
    }
  }
}
