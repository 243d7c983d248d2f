package dev.weir.csv;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The part of an input that has been read and not yet consumed. Indexes count from its first byte.
 * Until {@link #rewind} it also keeps what has been consumed.
 */
final class Window {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private @Nullable InputStream in;
  private byte[] bytes;
  private int start;
  private int end;
  private long offset;
  private boolean keepsConsumed = true;

  Window(InputStream in) {
    this.in = in;
    this.bytes = new byte[64 << 10];
  }

  /** Over an input that is all in memory. Its bytes are not changed. */
  Window(ByteBuffer whole) {
    this.bytes = whole.array();
    this.start = whole.arrayOffset() + whole.position();
    this.end = start + whole.remaining();
  }

  /** The bytes of the input that have been consumed. */
  long offset() {
    return offset;
  }

  int size() {
    return end - start;
  }

  /** Reads until there is a byte at this index, or the input ends. */
  boolean has(int index) throws IOException {
    while (index >= size()) {
      if (!fill()) {
        return false;
      }
    }
    return true;
  }

  byte at(int index) {
    return bytes[start + index];
  }

  /** The index of the next line break or {@code wanted}, or else the size. Reads nothing. */
  int findBreakOr(byte wanted, int from) {
    int i = start + from;
    for (; i <= end - Long.BYTES; i += Long.BYTES) {
      long word = (long) WORDS.get(bytes, i);
      long found = marks(word, '\n') | marks(word, '\r') | marks(word, wanted);
      if (found != 0) {
        return i - start + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (i < end && bytes[i] != '\n' && bytes[i] != '\r' && bytes[i] != wanted) {
      i++;
    }
    return i - start;
  }

  ByteBuffer copy(int length) {
    return ByteBuffer.wrap(Arrays.copyOfRange(bytes, start, start + length));
  }

  void consume(int count) {
    start += count;
    offset += count;
  }

  /** Goes back to the start of the input, which can be done once. */
  void rewind() {
    start -= (int) offset;
    offset = 0;
    keepsConsumed = false;
  }

  /** Sets the high bit of the word's first byte that has this value, and of none before it. */
  private static long marks(long word, int value) {
    long differences = word ^ (LOW_BITS * value);
    return (differences - LOW_BITS) & ~differences & HIGH_BITS;
  }

  private boolean fill() throws IOException {
    InputStream open = in;
    if (open == null) {
      return false;
    }
    if (end == bytes.length) {
      makeRoom();
    }
    int count = open.read(bytes, end, bytes.length - end);
    if (count < 0) {
      in = null;
      return false;
    }
    end += count;
    return true;
  }

  private void makeRoom() {
    if (keepsConsumed || size() > bytes.length / 2) {
      bytes = Arrays.copyOf(bytes, bytes.length + bytes.length / 2);
    }
    if (!keepsConsumed) {
      System.arraycopy(bytes, start, bytes, 0, size());
      end -= start;
      start = 0;
    }
  }
}
