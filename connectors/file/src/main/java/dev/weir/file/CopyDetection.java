package dev.weir.file;

import dev.weir.api.error.WeirException;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.zip.CRC32C;

/** Recognises the copies that a rotation makes of a followed file, by their content. */
final class CopyDetection {
  private CopyDetection() {}

  /** True if some bytes of a tracked file were read, and this file starts with them. */
  static boolean continues(Path file, FileProgress known) {
    try (CheckedContent content = new CheckedContent(file)) {
      return known.checkedBytes() > 0 && content.continues(known);
    } catch (NoSuchFileException _) {
      return false;
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }

  /**
   * Counts how many of the bytes read from the original this file repeats, once decompressed. That
   * is all of them, or the file's length if it is a shorter copy, or else 0.
   */
  static long repeatedBytes(ListedFile listed, TrackedFile original) {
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
