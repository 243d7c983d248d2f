package dev.weir.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * What the file system says of a file before it is read.
 *
 * @param identity for a file that turns out to be new. It is the same if the file is read again.
 * @param stamp changes whenever the file does. Empty where that cannot be promised.
 */
record FileVersion(long size, String identity, String stamp) {
  /** Within one tick of a file system's clock, a second change would leave the same stamp. */
  private static final Duration COARSEST_TICK = Duration.ofSeconds(2);

  static FileVersion of(Path file, Instant now) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    long modified = attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    String identity = Long.toUnsignedString(31 * modified + attributes.size(), Character.MAX_RADIX);
    return new FileVersion(attributes.size(), identity, stampOf(file, attributes, now));
  }

  // Copying tools set the time of modification; nothing sets the time of change.
  private static String stampOf(Path file, BasicFileAttributes attributes, Instant now)
      throws IOException {
    if (!file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return "";
    }
    Instant changed = ((FileTime) Files.getAttribute(file, "unix:ctime")).toInstant();
    return changed.plus(COARSEST_TICK).isBefore(now) ? attributes.fileKey() + " " + changed : "";
  }

  /** Whether all of the file is known to be delivered, without reading it. */
  boolean isFinishedBy(Progress progress) {
    return !stamp.isEmpty() && stamp.equals(progress.stamp());
  }
}
