package dev.weir.clickhouse;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Compresses 64-bit numbers that differ from their neighbours only in their low bytes, such as
 * counters, times, amounts and array offsets, into an LZ4 block. The general compressor is slowest
 * on such input, because it searches for each number only to find the high bytes of the previous
 * one. This one is three to four times as fast, and its blocks are up to 50% larger.
 */
final class Lz4NumberCompressor {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int SAMPLES = 32;
  private static final int MIN_MATCH = 4;

  /** A token holds a count up to this, and further bytes hold the rest. */
  private static final int MAX_IN_TOKEN = 15;

  /**
   * The format wants a block's last match to start 12 bytes or more before its end, and the last 5
   * bytes to be literals. A match starts up to 4 bytes into its word, and ends with it.
   */
  private static final int TAIL_BYTES = 2 * Long.BYTES;

  private Lz4NumberCompressor() {}

  /**
   * Samples the input. True if most numbers are close to their neighbours, and no more than half
   * repeat them.
   */
  static boolean isSuitable(byte[] source, int offset, int length) {
    int stride = length / SAMPLES & -Long.BYTES;
    if (stride < 2 * Long.BYTES) {
      return false;
    }
    int near = 0;
    int repeats = 0;
    for (int i = 1; i < SAMPLES; i++) {
      int at = offset + i * stride;
      long word = wordAt(source, at);
      int differing = differingBytes(word, wordAt(source, at - Long.BYTES));
      boolean varies = word != wordAt(source, at - stride);
      near += differing <= Long.BYTES - MIN_MATCH && varies ? 1 : 0;
      repeats += differing == 0 ? 1 : 0;
    }
    return near >= SAMPLES - SAMPLES / 5 && repeats <= SAMPLES / 2;
  }

  /**
   * Compresses any input correctly, and returns the block's size. {@code target} must have room for
   * LZ4's worst case.
   */
  static int compress(byte[] source, int offset, int length, byte[] target, int start) {
    int out = start;
    int pending = offset;
    int end = offset + length - TAIL_BYTES + 1;
    for (int at = offset + Long.BYTES; at < end; at += Long.BYTES) {
      long word = wordAt(source, at);
      int differing = differingBytes(word, wordAt(source, at - Long.BYTES));
      int beyondMinMatch = Long.BYTES - MIN_MATCH - differing;
      if (beyondMinMatch < 0) {
        continue;
      }
      if (pending == at) {
        // The token, the low bytes and the match's distance fit in one store.
        int bits = differing * Byte.SIZE;
        long afterToken = (word & ((1L << bits) - 1)) | ((long) Long.BYTES << bits);
        LONGS.set(target, out, (afterToken << Byte.SIZE) | (differing << 4) | beyondMinMatch);
        out += 3 + differing;
      } else {
        out = putLiterals(source, pending, at + differing - pending, beyondMinMatch, target, out);
        target[out++] = Long.BYTES;
        target[out++] = 0;
      }
      pending = at + Long.BYTES;
    }
    return putLiterals(source, pending, offset + length - pending, 0, target, out) - start;
  }

  /** Writes a token and its literals, and returns the offset after them. */
  private static int putLiterals(
      byte[] source, int offset, int count, int beyondMinMatch, byte[] target, int start) {
    int out = start;
    target[out++] = (byte) ((Math.min(count, MAX_IN_TOKEN) << 4) | beyondMinMatch);
    for (int rest = count - MAX_IN_TOKEN; rest >= 0; rest -= 0xFF) {
      target[out++] = (byte) Math.min(rest, 0xFF);
    }
    System.arraycopy(source, offset, target, out, count);
    return out + count;
  }

  /** The number of low bytes up to and including the highest one that differs. */
  private static int differingBytes(long first, long second) {
    return (Long.SIZE + Byte.SIZE - 1 - Long.numberOfLeadingZeros(first ^ second)) >>> 3;
  }

  private static long wordAt(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }
}
