package dev.weir.file;

import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * How far a file is delivered, and how to recognise it again.
 *
 * @param identity distinguishes this file from others that have had its name
 * @param offset where to resume
 * @param deliveredLength the length of the frame at {@code offset} if that is delivered too, or
 *     {@link #NOT_DELIVERED}. A file's last frame may have been half written, so it is read again
 *     when the file has grown, and skipped if its length is the same.
 * @param checkedBytes how much of the file had been read, which is at least {@code offset}
 * @param checksum the CRC-32C of those bytes
 * @param stamp the {@link FileVersion#stamp()} if the whole file is delivered, and otherwise empty
 * @param inode finds the file again after a rename
 */
record FileProgress(
    String identity,
    long offset,
    int deliveredLength,
    long checkedBytes,
    long checksum,
    String stamp,
    FileVersion.Inode inode) {
  static final int NOT_DELIVERED = -1;

  static FileProgress start(String identity, FileVersion.Inode inode) {
    return new FileProgress(identity, 0, NOT_DELIVERED, 0, 0, "", inode);
  }

  /** The progress of a file that is delivered only up to an earlier frame. */
  FileProgress before(long frameOffset) {
    return new FileProgress(
        identity, frameOffset, NOT_DELIVERED, checkedBytes, checksum, "", inode);
  }

  /** True if some bytes have been read, and this file starts with them. */
  boolean isContinuedBy(Path file) {
    try (CheckedContent content = new CheckedContent(file)) {
      return checkedBytes > 0 && content.continues(this);
    } catch (NoSuchFileException _) {
      return false;
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }
}
