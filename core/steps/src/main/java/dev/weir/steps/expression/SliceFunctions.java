package dev.weir.steps.expression;

import dev.weir.api.format.Tape;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The functions of text that give the same results on UTF-8 as on a string, since no character's
 * bytes occur within another's. Each takes a {@linkplain Tape#slice slice}.
 */
final class SliceFunctions {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private SliceFunctions() {}

  static boolean equal(Tape tape, long text, byte[] other) {
    return Tape.lengthOf(text) == other.length && matchesAt(tape, text, 0, other);
  }

  static boolean in(Tape tape, long text, byte[][] others) {
    for (byte[] other : others) {
      if (equal(tape, text, other)) {
        return true;
      }
    }
    return false;
  }

  static boolean startsWith(Tape tape, long text, byte[] part) {
    return Tape.lengthOf(text) >= part.length && matchesAt(tape, text, 0, part);
  }

  static boolean endsWith(Tape tape, long text, byte[] part) {
    int offset = Tape.lengthOf(text) - part.length;
    return offset >= 0 && matchesAt(tape, text, offset, part);
  }

  static boolean contains(Tape tape, long text, byte[] part) {
    for (int offset = 0; offset <= Tape.lengthOf(text) - part.length; offset++) {
      if (matchesAt(tape, text, offset, part)) {
        return true;
      }
    }
    return false;
  }

  static long upperAscii(Tape tape, long text) {
    return flipCase(tape, text, 'a', 'z');
  }

  static long lowerAscii(Tape tape, long text) {
    return flipCase(tape, text, 'A', 'Z');
  }

  private static boolean matchesAt(Tape tape, long text, int offset, byte[] part) {
    byte[] bytes = tape.bytesOf(text);
    int from = Tape.startOf(text) + offset;
    return part.length == 0
        || (bytes[from] == part[0]
            && Arrays.equals(bytes, from, from + part.length, part, 0, part.length));
  }

  private static long flipCase(Tape tape, long text, char first, char last) {
    byte[] source = tape.bytesOf(text);
    int from = Tape.startOf(text);
    int length = Tape.lengthOf(text);
    boolean isShort = length <= 2 * Long.BYTES && source.length - from >= 2 * Long.BYTES;
    long result = isShort ? tape.allocate(length) : tape.copy(source, from, length);
    byte[] target = tape.bytesOf(result);
    int start = Tape.startOf(result);
    if (isShort) {
      long high = (long) LONGS.get(source, from + Long.BYTES);
      LONGS.set(target, start, flipCase((long) LONGS.get(source, from), first, last));
      LONGS.set(target, start + Long.BYTES, flipCase(high, first, last));
    } else {
      for (int at = start; at < start + length; at += Long.BYTES) {
        LONGS.set(target, at, flipCase((long) LONGS.get(target, at), first, last));
      }
    }
    return result;
  }

  /** Flips the case of those of eight bytes that lie in a range of ASCII letters. */
  private static long flipCase(long word, char first, char last) {
    long low = word & ~HIGH_BITS;
    long inRange = (low + ONES * (0x80 - first)) & ~(low + ONES * (0x7F - last)) & ~word;
    return word ^ (inRange & HIGH_BITS) >>> 2;
  }
}
