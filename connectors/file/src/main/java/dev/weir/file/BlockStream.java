package dev.weir.file;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is read in blocks. */
abstract class BlockStream extends InputStream {
  static final int BLOCK_BYTES = 64 << 10;

  @Override
  public abstract int read(byte[] into, int offset, int length) throws IOException;

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }
}
