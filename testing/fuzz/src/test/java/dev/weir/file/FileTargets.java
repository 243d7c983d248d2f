package dev.weir.file;

import com.github.luben.zstd.ZstdInputStream;
import dev.weir.fuzz.Inputs;
import dev.weir.fuzz.Oracle;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/** Compressed files, and the file source's checkpoint. */
public final class FileTargets {
  /** The most that is read: a few compressed bytes can be valid and expand to gigabytes. */
  private static final int MAX_BYTES = 256 << 10;

  private FileTargets() {}

  /** The content is the same however the bytes arrive, and is that which the libraries give. */
  public static void archive(byte[] input, Oracle oracle) throws IOException {
    byte[] content = oracle.attempt(() -> content(new ByteArrayInputStream(input)), Oracle.RECORD);
    byte[] slowly = new Oracle().attempt(() -> content(Inputs.trickle(input)), Oracle.RECORD);
    if (content == null || slowly == null || content.length == MAX_BYTES) {
      return;
    }
    Oracle.requireSame(slowly, content);
    if (!Arrays.equals(content, input) && !hasHeaderChecksum(input)) {
      InputStream raw = new ByteArrayInputStream(input);
      try (InputStream in =
          input[0] == 0x1F ? new GZIPInputStream(raw) : new ZstdInputStream(raw)) {
        // The JDK stops at padding between members, and Weir reads on.
        byte[] expected = in.readAllBytes();
        int length = input[0] == 0x1F ? expected.length : content.length;
        Oracle.requireSame(Arrays.copyOf(content, length), expected);
      }
    }
  }

  public static void checkpoint(byte[] input, Oracle oracle) throws IOException {
    Path folder = Inputs.file(Checkpoint.FILE_NAME, input).getParent();
    oracle.attempt(() -> Checkpoint.load(folder), Oracle.STATE);
  }

  /**
   * RFC 1952 lets a reader skip the header's checksum. Weir checks only that of the content; the
   * JDK checks both.
   */
  private static boolean hasHeaderChecksum(byte[] archive) {
    return archive[0] == 0x1F && (archive[3] & 2) != 0;
  }

  private static byte[] content(InputStream raw) throws IOException {
    try (InputStream in = Compression.decompress(raw)) {
      return in.readNBytes(MAX_BYTES);
    }
  }
}
