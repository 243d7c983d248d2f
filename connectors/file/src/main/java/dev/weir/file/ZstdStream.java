package dev.weir.file;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Decompresses all frames of a zstd stream, and fails if the input ends inside a frame. */
final class ZstdStream extends BlockStream {
  private static final String KIND = "zstd";

  private final InputStream in;
  private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
  private final byte[] block = new byte[BLOCK_BYTES];
  private final ByteBuffer input = ByteBuffer.allocateDirect(BLOCK_BYTES).flip();
  private final ByteBuffer output = ByteBuffer.allocateDirect(BLOCK_BYTES).flip();
  private boolean inFrame;

  ZstdStream(InputStream in) {
    this.in = in;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (!output.hasRemaining()) {
      // After a full output, the decompressor may have more to give without more input.
      boolean holdsOutput = inFrame && output.limit() == output.capacity();
      if (!input.hasRemaining() && !holdsOutput && !readInput()) {
        return -1;
      }
      decompress();
    }
    int count = Math.min(length, output.remaining());
    output.get(into, offset, count);
    return count;
  }

  private boolean readInput() throws IOException {
    int count = in.read(block);
    if (count < 0 && inFrame) {
      throw Compression.cutShort(KIND);
    }
    input.clear().put(block, 0, Math.max(count, 0)).flip();
    return count >= 0;
  }

  private void decompress() {
    try {
      inFrame = !decompressor.decompressDirectByteBufferStream(output.clear(), input);
      output.flip();
    } catch (ZstdException e) {
      if (Math.abs(e.getErrorCode()) == Math.abs(Zstd.errFrameParameterWindowTooLarge())) {
        throw Errors.DECODE_FAILED
            .because("the zstd archive needs a window of over 128 MiB")
            .with(ErrorField.REMEDY, "Decompress it first, or compress it with --long=27 or less.");
      }
      // The library's message names the fault, and never quotes the data.
      throw Compression.damaged(KIND, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void close() {
    decompressor.close();
  }
}
