package dev.weir.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * A file's bytes, with a checksum of all that have been read. It is taken as they are read, so that
 * it describes what was delivered even if the file is overwritten before the commit.
 */
final class CheckedContent extends InputStream {
  private final FileChannel channel;
  private final CRC32C checksum = new CRC32C();
  private long position;
  private long checkedBytes;

  CheckedContent(Path file) throws IOException {
    this.channel = FileChannel.open(file);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = channel.read(ByteBuffer.wrap(into, offset, length), position);
    position += Math.max(count, 0);
    if (position > checkedBytes) {
      int fresh = (int) (position - checkedBytes);
      checksum.update(into, offset + count - fresh, fresh);
      checkedBytes = position;
    }
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  /** Goes back to a place that has been read. */
  void rewindTo(long offset) {
    position = offset;
  }

  /** Starts again as if nothing had been read. */
  void forget() {
    position = 0;
    checkedBytes = 0;
    checksum.reset();
  }

  long checkedBytes() {
    return checkedBytes;
  }

  long checksum() {
    return checksum.getValue();
  }

  @Override
  public void close() {
    Disk.release(channel);
  }
}
