package dev.weir.clickhouse;

import java.io.IOException;
import java.io.OutputStream;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream.BLOCKSIZE;
import net.jpountz.lz4.LZ4FrameOutputStream.FLG;
import net.jpountz.lz4.LZ4JNIFastResetCompressor;
import net.jpountz.xxhash.XXHashFactory;
import org.jspecify.annotations.Nullable;

/**
 * {@code Content-Encoding: lz4}. The standard frame's checksum costs less than that of ClickHouse's
 * own framing, and its smallest blocks compress the quickest.
 */
final class Lz4 {
  /** Gives up sooner on columns that hardly compress, such as measurements and identifiers. */
  private static final int ACCELERATION = 8;

  private static final long UNKNOWN_SIZE = -1;

  private Lz4() {}

  /** Closes the connection's stream only after a whole body: half of one must not look complete. */
  static void compress(OutputStream connection, Http.Body body) throws IOException {
    try (LZ4JNIFastResetCompressor accelerated = accelerated()) {
      LZ4Compressor compressor =
          accelerated != null ? accelerated : LZ4Factory.safeInstance().fastCompressor();
      OutputStream frame =
          new LZ4FrameOutputStream(
              connection,
              BLOCKSIZE.SIZE_64KB,
              UNKNOWN_SIZE,
              compressor,
              XXHashFactory.fastestInstance().hash32(),
              FLG.Bits.BLOCK_INDEPENDENCE,
              FLG.Bits.BLOCK_CHECKSUM);
      body.writeTo(frame);
      frame.close();
    }
  }

  /** Null where the native library does not load, as on a read-only file system. */
  private static @Nullable LZ4JNIFastResetCompressor accelerated() {
    try {
      return LZ4Factory.fastestInstance().fastResetCompressor(ACCELERATION);
    } catch (UnsupportedOperationException pureJava) {
      return null;
    }
  }
}
