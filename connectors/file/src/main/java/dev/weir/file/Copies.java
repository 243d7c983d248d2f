package dev.weir.file;

import dev.weir.api.Disk;
import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** Tells by their content the copies that a rotation makes of a followed file. */
final class Copies {
  /** How a file's decompressed content compares with what has been read of another. */
  enum Likeness {
    /** It starts with all of that. */
    WHOLE,
    /** It starts alike and is shorter: the original grew, and was read, after it was copied. */
    SHORTER,
    NONE
  }

  private Copies() {}

  /**
   * Whether the file, as it is on the disk, starts with all that has been read of a known one, and
   * that is something.
   */
  static boolean continues(Path file, Progress known) {
    try (CheckedContent content = new CheckedContent(file)) {
      return known.checkedBytes() > 0 && content.continues(known);
    } catch (NoSuchFileException _) {
      return false;
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }

  static Likeness compare(Path file, TrackedFile original) {
    CRC32C checksum = new CRC32C();
    byte[] block = new byte[BlockStream.BLOCK_BYTES];
    try (CheckedContent raw = new CheckedContent(file);
        InputStream content = Compression.decompress(raw)) {
      for (long left = original.handed.checkedBytes(); left > 0; ) {
        int count = content.read(block, 0, (int) Math.min(left, block.length));
        if (count < 0) {
          Head head = Head.of(file);
          boolean isAlike =
              original.head != null && !head.isEmpty() && original.head.startsWith(head);
          return isAlike ? Likeness.SHORTER : Likeness.NONE;
        }
        checksum.update(block, 0, count);
        left -= count;
      }
      return checksum.getValue() == original.handed.checksum() ? Likeness.WHOLE : Likeness.NONE;
    } catch (IOException | WeirException _) {
      // If the pattern matches it, its own reading reports the fault.
      return Likeness.NONE;
    }
  }
}
