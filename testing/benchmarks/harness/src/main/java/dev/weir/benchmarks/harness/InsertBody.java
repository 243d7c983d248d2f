package dev.weir.benchmarks.harness;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An insert's LZ4 data: standard frames if the content encoding says so, and otherwise ClickHouse's
 * own blocks.
 */
record InsertBody(@Nullable String contentEncoding, byte[] compressed) {
  private static final int CHECKSUM_BYTES = 16;
  private static final int FRAME_HEADER_BYTES = 9;
  private static final byte LZ4 = (byte) 0x82;
  private static final int START_BYTES = 32;

  ByteBuffer whole() throws IOException {
    return decompress(Integer.MAX_VALUE);
  }

  /**
   * Decompresses only enough for a block's header, since the rest would take CPU from the
   * contender.
   */
  ByteBuffer start() throws IOException {
    return decompress(START_BYTES);
  }

  private ByteBuffer decompress(int wantedBytes) throws IOException {
    byte[] data =
        "lz4".equals(contentEncoding)
            ? new LZ4FrameInputStream(new ByteArrayInputStream(compressed)).readNBytes(wantedBytes)
            : decompressClickHouseFrames(wantedBytes);
    return ByteBuffer.wrap(data).order(LITTLE_ENDIAN);
  }

  private byte[] decompressClickHouseFrames(int wantedBytes) {
    ByteBuffer frames = ByteBuffer.wrap(compressed).order(LITTLE_ENDIAN);
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    while (frames.hasRemaining() && data.size() < wantedBytes) {
      frames.position(frames.position() + CHECKSUM_BYTES);
      if (frames.get() != LZ4) {
        throw new IllegalArgumentException("The insert is not compressed with LZ4");
      }
      int compressedBytes = frames.getInt() - FRAME_HEADER_BYTES;
      byte[] frame = new byte[frames.getInt()];
      LZ4Factory.fastestInstance()
          .safeDecompressor()
          .decompress(compressed, frames.position(), compressedBytes, frame, 0);
      data.writeBytes(frame);
      frames.position(frames.position() + compressedBytes);
    }
    return data.toByteArray();
  }
}
