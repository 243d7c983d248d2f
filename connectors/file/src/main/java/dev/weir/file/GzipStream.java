package dev.weir.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Decompresses all members of a gzip stream (RFC 1952). The JDK's stream treats a damaged or
 * truncated header after the first member as the end, which would silently lose the rest.
 */
final class GzipStream extends BlockStream {
  private static final String KIND = "gzip";

  /** The two bytes of the signature and the one of the deflate method. */
  private static final int MEMBER_START = 0x088B1F;

  private static final int HAS_HEADER_CHECKSUM = 2;
  private static final int HAS_EXTRA = 4;
  private static final int HAS_NAME = 8;
  private static final int HAS_COMMENT = 16;

  private final InputStream in;
  private final ByteBuffer input = ByteBuffer.allocate(BLOCK_BYTES).flip();
  private final Inflater inflater = new Inflater(true);
  private final CRC32 checksum = new CRC32();
  private boolean inMember;

  GzipStream(InputStream in) {
    this.in = in;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (inMember || beginMember()) {
      int count = inflate(into, offset, length);
      if (count > 0 || length == 0) {
        checksum.update(into, offset, count);
        return count;
      }
      if (inflater.finished()) {
        endMember();
      } else {
        requireInput();
      }
    }
    return -1;
  }

  private int inflate(byte[] into, int offset, int length) {
    try {
      return inflater.inflate(into, offset, length);
    } catch (DataFormatException _) {
      throw Compression.damaged(KIND, "its data cannot be inflated");
    }
  }

  /** Returns false at the end of the stream, which tapes and block devices pad with zeros. */
  private boolean beginMember() throws IOException {
    while (hasInput()) {
      if (input.get(input.position()) != 0) {
        readHeader();
        checksum.reset();
        inflater.reset();
        inflater.setInput(input);
        inMember = true;
        return true;
      }
      skipBytes(1);
    }
    return false;
  }

  private void readHeader() throws IOException {
    if (readNumber(3) != MEMBER_START) {
      throw Compression.damaged(KIND, "a member has no header");
    }
    int flags = readNumber(1);
    skipBytes(6); // The time, the level and the operating system.
    skipBytes((flags & HAS_EXTRA) == 0 ? 0 : readNumber(2));
    for (int texts = Integer.bitCount(flags & (HAS_NAME | HAS_COMMENT)); texts > 0; ) {
      texts -= readNumber(1) == 0 ? 1 : 0;
    }
    skipBytes((flags & HAS_HEADER_CHECKSUM) == 0 ? 0 : 2);
  }

  private void endMember() throws IOException {
    if (readNumber(4) != (int) checksum.getValue()
        || readNumber(4) != (int) inflater.getBytesWritten()) {
      throw Compression.damaged(KIND, "its checksum is wrong");
    }
    inMember = false;
  }

  private int readNumber(int bytes) throws IOException {
    int number = 0;
    for (int i = 0; i < bytes; i++) {
      requireInput();
      number |= Byte.toUnsignedInt(input.get()) << (Byte.SIZE * i);
    }
    return number;
  }

  private void skipBytes(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      readNumber(1);
    }
  }

  private void requireInput() throws IOException {
    if (!hasInput()) {
      throw Compression.cutShort(KIND);
    }
  }

  private boolean hasInput() throws IOException {
    if (!input.hasRemaining()) {
      int count = in.read(input.array());
      input.position(0).limit(Math.max(count, 0));
    }
    return input.hasRemaining();
  }

  @Override
  public void close() {
    inflater.end();
  }
}
