package dev.weir.clickhouse;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The first {@code size} bytes of an array, which do not change until they are released.
 *
 * @param owner the buffer that may reuse the array after the release
 */
record Chunk(byte[] bytes, int size, @Nullable ColumnBuffer owner) {

  static Chunk of(byte[] bytes) {
    return new Chunk(bytes, bytes.length, null);
  }

  static Chunk ofLong(long value) {
    return of(
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array());
  }

  /** An unsigned little-endian number of up to eight bytes. */
  long unsignedAt(int offset, int width) {
    long value = 0;
    for (int i = width - 1; i >= 0; i--) {
      value = value << 8 | (bytes[offset + i] & 0xFF);
    }
    return value;
  }

  long signedAt(int offset, int width) {
    int unusedBits = Long.SIZE - width * Byte.SIZE;
    return unsignedAt(offset, width) << unusedBits >> unusedBits;
  }

  byte[] copyOf(int offset, int length) {
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  /** The string whose length prefix is at {@code offset}. */
  byte[] stringAt(int offset) {
    int length = varintAt(offset);
    return copyOf(endOfString(offset) - length, length);
  }

  /** The offset after the string whose length prefix is at {@code offset}. */
  int endOfString(int offset) {
    return endOfVarint(offset) + varintAt(offset);
  }

  int varintAt(int offset) {
    int value = 0;
    for (int at = endOfVarint(offset) - 1; at >= offset; at--) {
      value = value << 7 | (bytes[at] & 0x7F);
    }
    return value;
  }

  int endOfVarint(int offset) {
    int at = offset;
    while (bytes[at] < 0) {
      at++;
    }
    return at + 1;
  }

  Chunk select(int[] rows, int width) {
    byte[] kept = new byte[rows.length * width];
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(bytes, rows[i] * width, kept, i * width, width);
    }
    return of(kept);
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  void release() {
    if (owner != null) {
      owner.recycle(bytes);
    }
  }
}
