package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Detects gzip and zstd by their first bytes, and decompresses them. */
final class Compression {
  private static final int[] GZIP = {0x1F, 0x8B};
  private static final int[] ZSTD = {0x28, 0xB5, 0x2F, 0xFD};

  /** The skippable frame that parallel zstd writes first. */
  private static final int[] SKIPPABLE_ZSTD = {0x50, 0x2A, 0x4D, 0x18};

  private Compression() {}

  /** The content of a stream. Closing it frees the decompressor, and leaves {@code raw} open. */
  static Content decompress(InputStream raw) throws IOException {
    Content in = new Content(raw, false);
    if (startsWith(in, GZIP)) {
      return new Content(new GzipStream(in), true);
    }
    if (startsWith(in, ZSTD) || startsWith(in, SKIPPABLE_ZSTD)) {
      return new Content(new ZstdStream(in), true);
    }
    return in;
  }

  /** Stops at the first byte that differs, so that it does not block on a short first line. */
  private static boolean startsWith(InputStream in, int[] signature) throws IOException {
    in.mark(signature.length);
    int matched = 0;
    while (matched < signature.length && in.read() == signature[matched]) {
      matched++;
    }
    in.reset();
    return matched == signature.length;
  }

  static WeirException cutShort(String kind) {
    return Errors.DECODE_FAILED
        .because("the " + kind + " archive is cut short")
        .with(ErrorField.REMEDY, "Get a whole copy. If it was still being written, set min_age.");
  }

  static WeirException damaged(String kind, String how) {
    return Errors.DECODE_FAILED
        .because("the " + kind + " archive is damaged: " + how)
        .with(ErrorField.REMEDY, "Get a sound copy, and check what this one has delivered.");
  }

  /** Buffered, as some framers read byte by byte. */
  static final class Content extends BufferedInputStream {
    private final boolean isArchive;

    private Content(InputStream in, boolean isArchive) {
      super(in, BlockStream.BLOCK_BYTES);
      this.isArchive = isArchive;
    }

    boolean isArchive() {
      return isArchive;
    }

    @Override
    public void close() throws IOException {
      if (isArchive) {
        super.close();
      }
    }
  }
}
