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
  private static final long HIGH_BITS = 0x80 * ONES;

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

  /** Works on eight bytes at a time. The last word may reach into the room after the copy. */
  private static long flipCase(Tape tape, long text, char first, char last) {
    int length = Tape.lengthOf(text);
    long copy = tape.copy(tape.bytesOf(text), Tape.startOf(text), length);
    byte[] bytes = tape.bytesOf(copy);
    for (int at = Tape.startOf(copy), end = at + length; at < end; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      long low = word & ~HIGH_BITS;
      long inRange = (low + ONES * (0x80 - first)) & ~(low + ONES * (0x7F - last)) & ~word;
      LONGS.set(bytes, at, word ^ (inRange & HIGH_BITS) >>> 2);
    }
    return copy;
  }
}
