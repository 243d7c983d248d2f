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
 * Growing little-endian bytes. One thread fills and seals it; any thread may {@link #recycle}.
 *
 * <p>Values go to a small stage first. A row touches every column, and that many slow streams into
 * megabytes of memory would miss the cache, whereas the stages stay in it.
 */
final class Buffer {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final byte[] NONE = {};
  private static final int MIN_CAPACITY = 64;
  private static final int MAX_STAGE = 2_048;

  /** Up to this length, a loop beats the JDK's vectorised encoder and the arrays that it makes. */
  private static final int MAX_SHORT_TEXT = 24;

  private final AtomicReference<@Nullable SoftReference<byte[]>> spare = new AtomicReference<>();
  private final IntConsumer onGrowth;
  private byte[] stage = new byte[MIN_CAPACITY];
  private int staged;
  private byte[] bytes = NONE;
  private int size;
  private int expectedSize;

  Buffer() {
    this(_ -> {});
  }

  /** {@code onGrowth} is told of the bytes that leave the stage, or are too many for it. */
  Buffer(IntConsumer onGrowth) {
    this.onGrowth = onGrowth;
  }

  int size() {
    return size + staged;
  }

  void putByte(int value) {
    putInteger(value, 1);
  }

  /** Appends the low {@code width} bytes. One store of all eight serves every width. */
  void putInteger(long value, int width) {
    byte[] target = stage;
    int at = staged;
    // Worded as the handle's own check is, so that the JIT makes only one.
    if (Integer.compareUnsigned(at, target.length - (Long.BYTES - 1)) < 0) {
      staged = at + width;
      LONGS.set(target, at, value);
    } else {
      flushAndPut(value, width);
    }
  }

  private void flushAndPut(long value, int width) {
    flush();
    LONGS.set(stage, 0, value);
    staged = width;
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
    if (length <= stage.length - staged) {
      System.arraycopy(source, offset, stage, staged, length);
      staged += length;
    } else {
      flush();
      append(source, offset, length);
    }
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
      int start = staged + 1;
      int bits = 0;
      for (int i = 0; i < length; i++) {
        char character = text.charAt(i);
        target[start + i] = (byte) character;
        bits |= character;
      }
      if (bits < 0x80) {
        target[staged] = (byte) length;
        staged = start + length;
        return;
      }
    }
    putString(Encodings.encode(text));
  }

  void truncate(int newSize) {
    flush();
    size = newSize;
  }

  /** The bytes so far, valid until the next change. */
  Chunk view() {
    flush();
    return new Chunk(bytes, size, null);
  }

  /** Hands over the bytes so far, and starts empty again. */
  Chunk seal() {
    flush();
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

  /** The stage, with room for at most {@link #MIN_CAPACITY} more bytes. */
  private byte[] reserve(int more) {
    if (stage.length - staged < more) {
      flush();
    }
    return stage;
  }

  private void flush() {
    append(stage, 0, staged);
    staged = 0;
    if (stage.length < MAX_STAGE && stage.length <= size) {
      stage = new byte[(int) Math.min(2L * size, MAX_STAGE)];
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
