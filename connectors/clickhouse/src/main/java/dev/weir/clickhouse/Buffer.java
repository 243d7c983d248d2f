package dev.weir.clickhouse;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.SoftReference;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Growing little-endian bytes. One thread fills and seals it; any thread may {@link #recycle}. */
final class Buffer {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final byte[] NONE = {};
  private static final int MIN_CAPACITY = 64;

  /** Up to this length, a loop beats the JDK's vectorised encoder and the arrays that it makes. */
  private static final int MAX_SHORT_TEXT = 24;

  private final AtomicReference<@Nullable SoftReference<byte[]>> spare = new AtomicReference<>();
  private byte[] bytes = NONE;
  private int size;
  private int expectedSize;

  int size() {
    return size;
  }

  void putByte(int value) {
    reserve(1)[size++] = (byte) value;
  }

  /** Appends the low {@code width} bytes. One store of all eight serves every width. */
  void putInteger(long value, int width) {
    LONGS.set(reserve(Long.BYTES), size, value);
    size += width;
  }

  /** Appends a number of any width, by extending its sign. */
  void putWideInteger(long value, int width) {
    putInteger(value, Math.min(width, Long.BYTES));
    for (int left = width - Long.BYTES; left > 0; left -= Long.BYTES) {
      putInteger(value >> 63, Math.min(left, Long.BYTES));
    }
  }

  void putVarint(int value) {
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      putByte(rest | 0x80);
    }
    putByte(rest);
  }

  void put(byte[] source, int offset, int length) {
    System.arraycopy(source, offset, reserve(length), size, length);
    size += length;
  }

  /** Appends bytes behind their length. */
  void putString(byte[] value) {
    putVarint(value.length);
    put(value, 0, value.length);
  }

  /** Appends the UTF-8 of a text behind its length. */
  void putString(String text) {
    int length = text.length();
    if (length <= MAX_SHORT_TEXT) {
      // Copies first and asks afterwards, so that the loop has no branch.
      byte[] target = reserve(1 + length);
      int start = size + 1;
      int bits = 0;
      for (int i = 0; i < length; i++) {
        char character = text.charAt(i);
        target[start + i] = (byte) character;
        bits |= character;
      }
      if (bits < 0x80) {
        target[size] = (byte) length;
        size = start + length;
        return;
      }
    }
    putString(Utf8.encode(text));
  }

  void truncate(int newSize) {
    size = newSize;
  }

  /** The bytes so far, valid until the next change. */
  Chunk view() {
    return new Chunk(bytes, size, null);
  }

  /** Hands over the bytes so far, and starts empty again. */
  Chunk seal() {
    // A small block must not hold on to the array of a large one.
    boolean wellFilled = size + MIN_CAPACITY >= bytes.length - bytes.length / 4;
    Chunk sealed =
        wellFilled
            ? new Chunk(bytes, size, this)
            : new Chunk(Arrays.copyOf(bytes, size), size, null);
    expectedSize = size + size / 8;
    bytes = NONE;
    size = 0;
    return sealed;
  }

  /** Keeps one array that a block has finished with, for as long as memory is plentiful. */
  void recycle(byte[] array) {
    spare.set(new SoftReference<>(array));
  }

  private byte[] reserve(int more) {
    if (bytes.length - size < more) {
      grow(more);
    }
    return bytes;
  }

  private void grow(int more) {
    int needed = Math.addExact(size, more);
    SoftReference<byte[]> offered = spare.getAndSet(null);
    byte[] larger = offered == null ? null : offered.get();
    if (larger == null || larger.length < needed) {
      larger = new byte[Math.max(Math.max(needed, expectedSize), size + size / 2 + MIN_CAPACITY)];
    }
    System.arraycopy(bytes, 0, larger, 0, size);
    bytes = larger;
  }
}
