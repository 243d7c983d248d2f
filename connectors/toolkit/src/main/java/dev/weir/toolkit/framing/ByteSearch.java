package dev.weir.toolkit.framing;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches for ASCII bytes, eight at a time. A search that finds none returns {@code to}. */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private ByteSearch() {}

  public static int find(byte wanted, byte[] bytes, int from, int to) {
    return findAny(wanted, wanted, wanted, bytes, from, to);
  }

  /** Finds a line feed, a carriage return or {@code wanted}. */
  public static int findBreakOr(byte wanted, byte[] bytes, int from, int to) {
    return findAny('\n', '\r', wanted, bytes, from, to);
  }

  /** Whether an odd number of backslashes, none before {@code from}, precedes this index. */
  public static boolean isEscaped(byte[] bytes, int from, int index) {
    int first = index;
    while (first > from && bytes[first - 1] == '\\') {
      first--;
    }
    return (index - first) % 2 == 1;
  }

  private static int findAny(int first, int second, int third, byte[] bytes, int from, int to) {
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      long word = (long) WORDS.get(bytes, i);
      long found = matches(word, first) | matches(word, second) | matches(word, third);
      if (found != 0) {
        return i + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (i < to && bytes[i] != first && bytes[i] != second && bytes[i] != third) {
      i++;
    }
    return i;
  }

  /** Sets the high bit of the word's first byte that has this value, and of none before it. */
  private static long matches(long word, int value) {
    long differences = word ^ (LOW_BITS * value);
    return (differences - LOW_BITS) & ~differences & HIGH_BITS;
  }
}
