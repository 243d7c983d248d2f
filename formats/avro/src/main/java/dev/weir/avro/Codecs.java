package dev.weir.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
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

  /** Up to this size, a block may be collected in pieces, which takes twice its memory. */
  static final int SMALL_BLOCK_BYTES = 4 << 20;

  /** What the decoder needs at xz's highest level. A block may claim to need gigabytes. */
  private static final int MAX_XZ_KIB = 65 << 10;

  private Codecs() {}

  static byte[] decompress(String codec, byte[] stored) {
    try {
      return switch (codec) {
        case "null" -> stored;
        case "snappy" -> decompressSnappy(stored);
        default -> decompressStream(codec, stored);
      };
    } catch (IOException e) {
      throw Errors.DECODE_FAILED
          .causedBy(e)
          .with(ErrorField.REASON, "a compressed block is damaged");
    }
  }

  /** A large block is decompressed twice, first for its size, so that it is in memory only once. */
  private static byte[] decompressStream(String codec, byte[] stored) throws IOException {
    int size;
    try (InputStream in = open(codec, stored)) {
      byte[] start = in.readNBytes(SMALL_BLOCK_BYTES);
      if (start.length < SMALL_BLOCK_BYTES) {
        return start;
      }
      size = start.length;
      for (int count = in.read(start); count >= 0; count = in.read(start)) {
        size = withinLimit(size + count);
      }
    }
    try (InputStream in = open(codec, stored)) {
      byte[] block = new byte[size];
      new DataInputStream(in).readFully(block);
      return block;
    }
  }

  private static InputStream open(String codec, byte[] stored) throws IOException {
    InputStream in = new ByteArrayInputStream(stored);
    return switch (codec) {
      case "deflate" ->
          new InflaterInputStream(in, new Inflater(true)) {
            @Override
            public void close() {
              inf.close();
            }
          };
      case "zstandard" -> new ZstdInputStreamNoFinalizer(in);
      case "bzip2" -> new BZip2CompressorInputStream(in);
      case "xz" -> new XZInputStream(in, MAX_XZ_KIB, BasicArrayCache.getInstance());
      default ->
          throw AvroCursor.malformed(
              "the container's codec is not null, deflate, snappy, zstandard, bzip2 or xz");
    };
  }

  /** A snappy block ends with the checksum of its content. */
  private static byte[] decompressSnappy(byte[] stored) throws IOException {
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

  private static int withinLimit(int size) {
    if (size < 0 || size > MAX_BLOCK_BYTES) {
      throw AvroCursor.malformed("a block of the container is over 64 MiB");
    }
    return size;
  }
}
