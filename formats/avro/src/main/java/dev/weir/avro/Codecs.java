package dev.weir.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.tukaani.xz.BasicArrayCache;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.Snappy;

/** Decompresses a container's blocks, up to a limit. */
final class Codecs {
  static final int MAX_BLOCK_BYTES = 64 << 20;

  /** What the decoder needs at xz's highest level. A block may claim to need gigabytes. */
  private static final int MAX_XZ_KIB = 65 << 10;

  private Codecs() {}

  static byte[] decompress(String codec, byte[] stored) {
    InputStream in = new ByteArrayInputStream(stored);
    try {
      return switch (codec) {
        case "null" -> stored;
        case "deflate" -> inflate(in);
        case "snappy" -> unsnap(stored);
        case "zstandard" -> readAll(new ZstdInputStreamNoFinalizer(in));
        case "bzip2" -> readAll(new BZip2CompressorInputStream(in));
        case "xz" -> readAll(new XZInputStream(in, MAX_XZ_KIB, BasicArrayCache.getInstance()));
        default ->
            throw Cursor.malformed(
                "the container's codec is not null, deflate, snappy, zstandard, bzip2 or xz");
      };
    } catch (IOException e) {
      throw Errors.DECODE_FAILED
          .causedBy(e)
          .with(ErrorField.REASON, "a compressed block is damaged");
    }
  }

  private static byte[] inflate(InputStream in) throws IOException {
    try (Inflater inflater = new Inflater(true)) {
      return readAll(new InflaterInputStream(in, inflater));
    }
  }

  /** A snappy block ends with the checksum of its content. */
  private static byte[] unsnap(byte[] stored) throws IOException {
    int size = stored.length - Integer.BYTES;
    if (size < 0 || !Snappy.isValidCompressedBuffer(stored, 0, size)) {
      throw new IOException("Not snappy");
    }
    byte[] block = new byte[withinLimit(Snappy.uncompressedLength(stored, 0, size))];
    Snappy.uncompress(stored, 0, size, block, 0);
    CRC32 checksum = new CRC32();
    checksum.update(block);
    if ((int) checksum.getValue() != ByteBuffer.wrap(stored).getInt(size)) {
      throw new IOException("Wrong checksum");
    }
    return block;
  }

  private static byte[] readAll(InputStream in) throws IOException {
    try (in) {
      byte[] block = in.readNBytes(MAX_BLOCK_BYTES + 1);
      withinLimit(block.length);
      return block;
    }
  }

  private static int withinLimit(int size) {
    if (size < 0 || size > MAX_BLOCK_BYTES) {
      throw Cursor.malformed("a block of the container is over 64 MiB");
    }
    return size;
  }
}
