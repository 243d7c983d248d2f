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
 * A file's attributes, taken before it is read.
 *
 * @param changed the inode's change time, which copying tools cannot set, unlike {@code modified}
 * @param stamp a text that changes whenever the file does, so that an unchanged file need not be
 *     read again. It is empty if that cannot be guaranteed.
 */
record FileVersion(Inode inode, long size, Instant modified, Instant changed, String stamp) {
  /** Within one tick of a file system's clock, a second change would leave the same stamp. */
  static final Duration COARSEST_TICK = Duration.ofSeconds(2);

  private static final String BASIC = "size,fileKey,creationTime,lastModifiedTime";

  /**
   * Identifies a file regardless of its name. A key is reused once its file is deleted and closed.
   *
   * @param birthNanos the creation time or, if the file system keeps none, the modification time
   */
  record Inode(String key, long birthNanos) {
    /** Stands in for the inode in a checkpoint of version 1, which has none. */
    static final Inode UNKNOWN = new Inode("", 0);
  }

  static FileVersion of(Path file, Instant now) throws IOException {
    boolean isUnix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    Map<String, Object> all = Files.readAttributes(file, isUnix ? "unix:ctime," + BASIC : BASIC);
    Instant created = time(all, "creationTime");
    Instant modified = time(all, "lastModifiedTime");
    Instant changed = isUnix ? time(all, "ctime") : modified;
    String key = requireNonNullElse(all.get("fileKey"), created).toString();
    return new FileVersion(
        new Inode(key, nanos(created)),
        (Long) requireNonNull(all.get("size")),
        modified,
        changed,
        isUnix && changed.plus(COARSEST_TICK).isBefore(now) ? key + " " + changed : "");
  }

  private static Instant time(Map<String, Object> attributes, String name) {
    return ((FileTime) requireNonNull(attributes.get(name))).toInstant();
  }

  /** The result is only compared for equality, so it may overflow. */
  private static long nanos(Instant time) {
    return time.getEpochSecond() * 1_000_000_000 + time.getNano();
  }

  /** The identity to give a new file. An unchanged file gets the same one when it is read again. */
  String identity() {
    return Long.toUnsignedString(31 * nanos(changed) + size, Character.MAX_RADIX);
  }

  boolean isUnchangedFor(Duration period, Instant now) {
    return period.isZero() || Duration.between(modified, now).compareTo(period) >= 0;
  }

  /** True if this is the same file as before, and not a new one that has reused its inode. */
  boolean hasInodeOf(FileVersion earlier) {
    boolean mayLackBirthTime =
        inode.birthNanos == nanos(modified) && earlier.inode.birthNanos == nanos(earlier.modified);
    return mayLackBirthTime ? inode.key.equals(earlier.inode.key) : inode.equals(earlier.inode);
  }

  boolean isSameAs(FileVersion other) {
    return inode.equals(other.inode) && size == other.size && changed.equals(other.changed);
  }

  /** The stamp of a tailed file, whose last record may be half written and unread. */
  String tailStamp() {
    return stamp.isEmpty() ? "" : "tail " + stamp;
  }

  /** True if the stamps show, without reading the file, that it has nothing new. */
  boolean isFullyReadBy(FileProgress progress, boolean isTailing) {
    return !stamp.isEmpty()
        && (stamp.equals(progress.stamp()) || (isTailing && tailStamp().equals(progress.stamp())));
  }
}
