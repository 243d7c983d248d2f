package dev.weir.file;

import dev.weir.api.error.WeirException;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.zip.CRC32C;

/** Tells by their content the copies that a rotation makes of a followed file. */
final class CopyDetection {
  private CopyDetection() {}

  /**
   * Whether the file starts with the bytes that have been read of a known one. False if none have.
   */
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
   * How much of what has been read of the original the file repeats, once decompressed: all of it,
   * less if it starts alike and is shorter, or else 0.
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
      // If the pattern matches it, its own reading reports the fault.
      return 0;
    }
  }

  /**
   * Only the start of a shorter file can be compared. So it must also date from before the
   * original's last write, or be an archive, which may be made at any time.
   */
  private static boolean isEarlierCopy(ListedFile listed, TrackedFile original) {
    Instant latest = original.modified.plus(FileVersion.COARSEST_TICK);
    return (listed.modified().isBefore(latest) || RotatedNames.isArchive(listed.path()))
        && original.prefix != null
        && original.prefix.startsWith(FilePrefix.of(listed.path()));
  }
}
