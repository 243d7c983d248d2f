package dev.weir.clickhouse;

import dev.weir.toolkit.framing.Encodings;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.SoftReference;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A growing buffer of little-endian bytes. One thread fills and seals it; any thread may call
 * {@link #recycle}.
 *
 * <p>Values are first written to a small staging array. Each row touches every column, and the
 * staging arrays of all columns fit in the CPU cache, which their megabyte arrays do not.
 */
final class ColumnBuffer {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final byte[] NONE = {};
  private static final int MIN_CAPACITY = 64;
  private static final int MAX_STAGING_BYTES = 2_048;
  private static final int FOUR_WORDS = 4 * Long.BYTES;

  /** Up to this length, a plain loop is faster than the JDK's encoder, which allocates. */
  private static final int MAX_SHORT_TEXT = 24;

  private final AtomicReference<@Nullable SoftReference<byte[]>> spare = new AtomicReference<>();
  private final IntConsumer onGrowth;
  private byte[] staging = new byte[MIN_CAPACITY];
  private int stagedSize;
  private byte[] bytes = NONE;
  private int size;
  private int expectedSize;

  ColumnBuffer() {
    this(_ -> {});
  }

  /** Calls {@code onGrowth} with the number of bytes each time the main array receives some. */
  ColumnBuffer(IntConsumer onGrowth) {
    this.onGrowth = onGrowth;
  }

  int size() {
    return size + stagedSize;
  }

  void putByte(int value) {
    putInteger(value, 1);
  }

  /** Appends the low {@code width} bytes. It always stores eight, and advances by {@code width}. */
  void putInteger(long value, int width) {
    byte[] target = staging;
    int at = stagedSize;
    // This has the same form as the VarHandle's bounds check, so that the JIT merges the two.
    if (Integer.compareUnsigned(at, target.length - (Long.BYTES - 1)) < 0) {
      stagedSize = at + width;
      LONGS.set(target, at, value);
    } else {
      flushAndPut(value, width);
    }
  }

  private void flushAndPut(long value, int width) {
    flush();
    LONGS.set(staging, 0, value);
    stagedSize = width;
  }

  /** Appends the last {@code width} bytes, which are 1, 2, 4 or 8, a number of times. */
  void repeatLast(int width, int times) {
    Chunk tail = stagedSize < width ? view() : new Chunk(staging, stagedSize, null);
    long word = tail.unsignedAt(tail.size() - width, width);
    for (int bits = width * Byte.SIZE; bits < Long.SIZE; bits *= 2) {
      word |= word << bits;
    }
    for (int left = width * times; left > 0; ) {
      byte[] target = reserve(Long.BYTES);
      int start = stagedSize;
      int length = Math.min(left, (target.length - start) & -Long.BYTES);
      for (int at = start; at < start + length; at += Long.BYTES) {
        LONGS.set(target, at, word);
      }
      stagedSize = start + length;
      left -= length;
    }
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
    if (length <= staging.length - stagedSize) {
      System.arraycopy(source, offset, staging, stagedSize, length);
      stagedSize += length;
    } else {
      flush();
      append(source, offset, length);
    }
  }

  /** Appends a length, and then the bytes. */
  void putString(byte[] value) {
    putString(value, 0, value.length);
  }

  void putString(byte[] source, int offset, int length) {
    byte[] target = staging;
    int at = stagedSize;
    if (length <= FOUR_WORDS
        && offset <= source.length - FOUR_WORDS
        && at < target.length - FOUR_WORDS) {
      // Copying four words takes no call, and no branch that depends on the length.
      target[at] = (byte) length;
      copyWord(source, offset + 24, target, at + 25);
      copyWord(source, offset, target, at + 1);
      copyWord(source, offset + 8, target, at + 9);
      copyWord(source, offset + 16, target, at + 17);
      stagedSize = at + 1 + length;
    } else {
      putVarint(length);
      put(source, offset, length);
    }
  }

  private static void copyWord(byte[] source, int offset, byte[] target, int at) {
    LONGS.set(target, at, (long) LONGS.get(source, offset));
  }

  /** Appends a length, and then the text in UTF-8. */
  void putString(String text) {
    int length = text.length();
    if (length <= MAX_SHORT_TEXT) {
      // Copies first and checks for ASCII afterwards, so that the loop has no branch.
      byte[] target = reserve(1 + length);
      int start = stagedSize + 1;
      int bits = 0;
      for (int i = 0; i < length; i++) {
        char character = text.charAt(i);
        target[start + i] = (byte) character;
        bits |= character;
      }
      if (bits < 0x80) {
        target[stagedSize] = (byte) length;
        stagedSize = start + length;
        return;
      }
    }
    putString(Encodings.encode(text));
  }

  /** Whether the bytes at {@code at} equal those of the source. */
  boolean holds(int at, byte[] source, int offset, int length) {
    if (at + length > size) {
      flush();
    }
    return Arrays.equals(bytes, at, at + length, source, offset, offset + length);
  }

  void truncate(int newSize) {
    size = Math.min(size, newSize);
    stagedSize = newSize - size;
  }

  /** The bytes so far, valid until the next change. */
  Chunk view() {
    flush();
    return new Chunk(bytes, size, null);
  }

  /** Returns the bytes so far, and empties the buffer. */
  Chunk seal() {
    flush();
    // A small block must not hold on to the array of a large one.
    boolean wellFilled = size + MIN_CAPACITY >= bytes.length - bytes.length / 4;
    Chunk sealed = wellFilled ? new Chunk(bytes, size, this) : Chunk.of(Arrays.copyOf(bytes, size));
    expectedSize = size + size / 8;
    bytes = NONE;
    size = 0;
    return sealed;
  }

  /** Keeps an array that a block has released for reuse, unless memory runs short. */
  void recycle(byte[] array) {
    spare.set(new SoftReference<>(array));
  }

  /**
   * Returns the staging array with room for {@code more} bytes, which must not exceed {@link
   * #MIN_CAPACITY}.
   */
  private byte[] reserve(int more) {
    if (staging.length - stagedSize < more) {
      flush();
    }
    return staging;
  }

  private void flush() {
    append(staging, 0, stagedSize);
    stagedSize = 0;
    if (staging.length < MAX_STAGING_BYTES && staging.length <= size) {
      staging = new byte[(int) Math.min(2L * size, MAX_STAGING_BYTES)];
    }
  }

  private void append(byte[] source, int offset, int length) {
    if (bytes.length - size < length) {
      grow(length);
    }
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
    onGrowth.accept(length);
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
