package dev.weir.file;

import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;

/** The first bytes of a file after any leading NULs. They identify even an incomplete copy. */
final class FilePrefix {
  private static final int MAX_BYTES = 16 << 10;

  private byte[] bytes = {};

  /** Reads the prefix of the decompressed content, or as much of it as is readable now. */
  static FilePrefix of(Path file) {
    FilePrefix prefix = new FilePrefix();
    try (CheckedContent raw = new CheckedContent(file);
        InputStream content = Compression.decompress(raw)) {
      byte[] block = new byte[MAX_BYTES];
      for (int count; prefix.bytes.length < MAX_BYTES && (count = content.read(block)) >= 0; ) {
        prefix.add(block, 0, count);
      }
    } catch (IOException | WeirException _) {
      // During a rotation, files disappear and archives are half written.
    }
    return prefix;
  }

  /** Appends the file's next bytes, up to the prefix's maximum length. */
  void add(byte[] block, int from, int to) {
    while (isEmpty() && from < to && block[from] == 0) {
      from++;
    }
    int count = Math.min(to - from, MAX_BYTES - bytes.length);
    if (count > 0) {
      bytes = Arrays.copyOf(bytes, bytes.length + count);
      System.arraycopy(block, from, bytes, bytes.length - count, count);
    }
  }

  boolean isEmpty() {
    return bytes.length == 0;
  }

  boolean startsWith(FilePrefix other) {
    int length = other.bytes.length;
    return length <= bytes.length && Arrays.equals(bytes, 0, length, other.bytes, 0, length);
  }
}
