package dev.weir.clickhouse;

import dev.weir.toolkit.net.HttpCall;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4JNIFastResetCompressor;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes an LZ4 frame, for {@code Content-Encoding: lz4}. Its checksum is cheaper than that of
 * ClickHouse's own framing. Unlike the library's stream, this one compresses straight from the
 * columns' arrays and sends large pieces, which saves a copy and most calls to the HTTP client.
 */
final class Lz4FrameStream extends OutputStream {
  /** Spends less time on columns that hardly compress, such as measurements and identifiers. */
  private static final int ACCELERATION = 8;

  /** The smallest block size of the format, which compresses fastest. */
  private static final int BLOCK_BYTES = 64 << 10;

  private static final int SEND_BYTES = 256 << 10;
  private static final int MAGIC = 0x184D2204;

  /** Version 1, independent blocks with checksums; then blocks of up to 64 KiB. */
  private static final byte[] DESCRIPTOR = {0x70, 0x40};

  private static final int NOT_COMPRESSED = 1 << 31;

  private final OutputStream connection;
  private final LZ4Compressor compressor;
  private final XXHash32 checksum = XXHashFactory.fastestInstance().hash32();
  private final byte[] bytes = new byte[SEND_BYTES + 2 * BLOCK_BYTES];
  private final ByteBuffer frame = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);

  private Lz4FrameStream(OutputStream connection, LZ4Compressor compressor) {
    this.connection = connection;
    this.compressor = compressor;
    frame
        .putInt(MAGIC)
        .put(DESCRIPTOR)
        .put((byte) (checksum.hash(DESCRIPTOR, 0, DESCRIPTOR.length, 0) >> 8));
  }

  static void compress(OutputStream connection, HttpCall.Body body) throws IOException {
    try (LZ4JNIFastResetCompressor accelerated = accelerated()) {
      Lz4FrameStream out =
          new Lz4FrameStream(
              connection,
              accelerated != null ? accelerated : LZ4Factory.safeInstance().fastCompressor());
      body.writeTo(out);
      out.frame.putInt(0);
      out.send();
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value});
  }

  @Override
  public void write(byte[] source, int offset, int length) throws IOException {
    for (int done = 0; done < length; done += BLOCK_BYTES) {
      putBlock(source, offset + done, Math.min(BLOCK_BYTES, length - done));
      if (frame.position() >= SEND_BYTES) {
        send();
      }
    }
  }

  private void putBlock(byte[] source, int offset, int length) {
    int start = frame.position() + Integer.BYTES;
    int size =
        Lz4NumberCompressor.isSuitable(source, offset, length)
            ? Lz4NumberCompressor.compress(source, offset, length, bytes, start)
            : compressor.compress(source, offset, length, bytes, start, bytes.length - start);
    if (size < length) {
      frame.putInt(size).position(start + size);
    } else {
      frame.putInt(length | NOT_COMPRESSED).put(source, offset, length);
    }
    frame.putInt(checksum.hash(bytes, start, frame.position() - start, 0));
  }

  private void send() throws IOException {
    connection.write(bytes, 0, frame.position());
    frame.clear();
  }

  /** Returns null if the native library does not load, as on a read-only file system. */
  private static @Nullable LZ4JNIFastResetCompressor accelerated() {
    try {
      return LZ4Factory.fastestInstance().fastResetCompressor(ACCELERATION);
    } catch (UnsupportedOperationException pureJava) {
      return null;
    }
  }
}
