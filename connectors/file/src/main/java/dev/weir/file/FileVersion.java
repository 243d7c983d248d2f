package dev.weir.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * What the file system says of a file before it is read.
 *
 * @param changed copying tools set the time of modification; nothing sets the time of change
 * @param stamp changes whenever the file does. Empty where that cannot be promised.
 */
record FileVersion(Inode inode, long size, Instant modified, Instant changed, String stamp) {
  /** Within one tick of a file system's clock, a second change would leave the same stamp. */
  static final Duration COARSEST_TICK = Duration.ofSeconds(2);

  private static final String BASIC = "size,fileKey,creationTime,lastModifiedTime";

  /**
   * A file, whatever its name. A key is given out again once its file is deleted and closed.
   *
   * @param birthNanos where the file system keeps no time of birth, that of the last change
   */
  record Inode(String key, long birthNanos) {
    /** Of a checkpoint from before inodes were kept. */
    static final Inode UNKNOWN = new Inode("", 0);
  }

  static FileVersion of(Path file, Instant now) throws IOException {
    boolean isUnix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    Map<String, Object> all = Files.readAttributes(file, isUnix ? "unix:ctime," + BASIC : BASIC);
    Instant birthNanos = time(all, "creationTime");
    Instant modified = time(all, "lastModifiedTime");
    Instant changed = isUnix ? time(all, "ctime") : modified;
    String key = requireNonNullElse(all.get("fileKey"), birthNanos).toString();
    return new FileVersion(
        new Inode(key, nanos(birthNanos)),
        (Long) requireNonNull(all.get("size")),
        modified,
        changed,
        isUnix && changed.plus(COARSEST_TICK).isBefore(now) ? key + " " + changed : "");
  }

  private static Instant time(Map<String, Object> attributes, String name) {
    return ((FileTime) requireNonNull(attributes.get(name))).toInstant();
  }

  /** Only ever compared, so it may wrap. */
  private static long nanos(Instant time) {
    return time.getEpochSecond() * 1_000_000_000 + time.getNano();
  }

  /** For a file that coroutine out to be new. It is the same if the file is read again. */
  String identity() {
    return Long.toUnsignedString(31 * nanos(changed) + size, Character.MAX_RADIX);
  }

  boolean isUnchangedFor(Duration period, Instant now) {
    return period.isZero() || Duration.between(modified, now).compareTo(period) >= 0;
  }

  /** Whether it is the same file as earlier, and not one that has been given its key since. */
  boolean hasInodeOf(FileVersion earlier) {
    boolean mayLackBirth =
        inode.birthNanos == nanos(modified) && earlier.inode.birthNanos == nanos(earlier.modified);
    return mayLackBirth ? inode.key.equals(earlier.inode.key) : inode.equals(earlier.inode);
  }

  boolean isSameAs(FileVersion other) {
    return inode.equals(other.inode) && size == other.size && changed.equals(other.changed);
  }

  /** The stamp of a file whose whole records are delivered, but whose end may be half written. */
  String tailStamp() {
    return stamp.isEmpty() ? "" : "tail " + stamp;
  }

  /** Whether the file is known to have nothing more to give, without reading it. */
  boolean isFinishedBy(FileProgress progress, boolean isTailing) {
    return !stamp.isEmpty()
        && (stamp.equals(progress.stamp()) || (isTailing && tailStamp().equals(progress.stamp())));
  }
}
