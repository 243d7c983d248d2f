package dev.weir.file;

import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * A file's bytes, with a checksum of all that have been read. The checksum is updated during
 * reading, so it describes what was delivered even if the file is overwritten before the commit.
 */
final class CheckedContent extends BlockStream {
  private final FileChannel channel;
  private final CRC32C checksum = new CRC32C();

  /** The last bytes read, right-aligned. They show whether the file grew or was rewritten. */
  private final byte[] recent = new byte[1 << 10];

  private final ByteBuffer reread = ByteBuffer.allocate(recent.length);
  private long position;
  private long checkedBytes;

  /** Thrown when the file no longer starts with the bytes that have been read. */
  static final class RewrittenException extends IOException {
    RewrittenException() {
      super("the file was truncated or overwritten while it was being read");
    }
  }

  CheckedContent(Path file) throws IOException {
    this.channel = FileChannel.open(file);
  }

  /** Throws if the file was rewritten, so that new content never follows old content unnoticed. */
  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = channel.read(ByteBuffer.wrap(into, offset, length), position);
    requireRecentUnchanged();
    if (count > 0) {
      int kept = Math.min(count, recent.length);
      System.arraycopy(recent, kept, recent, 0, recent.length - kept);
      System.arraycopy(into, offset + count - kept, recent, recent.length - kept, kept);
      position += count;
    }
    if (position > checkedBytes) {
      int fresh = (int) (position - checkedBytes);
      checksum.update(into, offset + count - fresh, fresh);
      checkedBytes = position;
    }
    return count;
  }

  void requireRecentUnchanged() throws IOException {
    int length = (int) Math.min(position, recent.length);
    int count = Math.max(0, channel.read(reread.clear().limit(length), position - length));
    if (!Arrays.equals(reread.array(), 0, count, recent, recent.length - length, recent.length)) {
      throw new RewrittenException();
    }
  }

  /** Reads the file again from its start, and verifies the checksum. */
  void requireAllUnchanged() throws IOException {
    if (!startsWith(checkedBytes, checksum(), new CRC32C())) {
      throw new RewrittenException();
    }
  }

  /**
   * Call this before any read. Returns true if the file starts with the bytes that the earlier
   * progress covers, and then continues that checksum.
   */
  boolean continues(FileProgress earlier) throws IOException {
    if (startsWith(earlier.checkedBytes(), earlier.checksum(), checksum)) {
      checkedBytes = earlier.checkedBytes();
      return true;
    }
    checksum.reset();
    return false;
  }

  private boolean startsWith(long length, long expected, CRC32C actual) throws IOException {
    if (length > size()) {
      return false;
    }
    ByteBuffer block = ByteBuffer.allocate((int) Math.min(length, BLOCK_BYTES));
    for (long at = 0; at < length; at += block.limit()) {
      if (channel.read(block.clear().limit((int) Math.min(length - at, BLOCK_BYTES)), at) < 0) {
        return false;
      }
      actual.update(block.flip());
    }
    return actual.getValue() == expected;
  }

  long size() throws IOException {
    return channel.size();
  }

  long position() {
    return position;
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
