package dev.weir.json;

import static dev.weir.json.QuickStrings.HIGH_BITS;
import static dev.weir.json.QuickStrings.LONGS;
import static dev.weir.json.QuickStrings.ONES;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of a {@link QuickParser}, if their digits fit a {@code long}. */
final class QuickNumbers {
  private static final int MAX_LENGTH = 64;
  private static final int MAX_EXPONENT = 999;
  private static final long[] POWERS_OF_TEN = {
    1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000
  };
  private static final long MAX_BEFORE_DIGIT = Long.MAX_VALUE / 10 - 1;
  private static final long MAX_BEFORE_WORD = Long.MAX_VALUE / 100_000_000 - 1;

  private int at;

  /** The position after the last number. The caller checks what follows. */
  int end() {
    return at;
  }

  /** The number that starts here, or null if Jackson must parse it. */
  @Nullable Number read(byte[] bytes, int start, int limit) {
    boolean negative = bytes[start] == '-';
    int first = negative ? start + 1 : start;
    long digits = appendDigits(0, bytes, first, limit);
    int point = at;
    if (point == first || (point > first + 1 && bytes[first] == '0')) {
      return null;
    }
    if (isAhead('.', bytes, limit)) {
      digits = appendDigits(digits, bytes, point + 1, limit);
    }
    int scale = Math.max(0, at - point - 1);
    long value = negative ? -digits : digits;
    if (at == point + 1 || scale > MAX_LENGTH) {
      return null;
    }
    if (isAhead('e', bytes, limit) || isAhead('E', bytes, limit)) {
      return withExponent(value, scale, bytes, limit);
    }
    return scale == 0 ? (Number) Long.valueOf(value) : BigDecimal.valueOf(value, scale);
  }

  private @Nullable BigDecimal withExponent(long unscaled, int scale, byte[] bytes, int limit) {
    at++;
    boolean negative = isAhead('-', bytes, limit);
    int first = negative || isAhead('+', bytes, limit) ? at + 1 : at;
    long exponent = appendDigits(0, bytes, first, limit);
    return at == first || at - first > MAX_LENGTH || exponent > MAX_EXPONENT
        ? null
        : BigDecimal.valueOf(unscaled, (int) (negative ? scale + exponent : scale - exponent));
  }

  private boolean isAhead(char wanted, byte[] bytes, int limit) {
    return at < limit && bytes[at] == wanted;
  }

  /** Takes up to eight digits at a time, and stops at one that might not fit. */
  private long appendDigits(long earlier, byte[] bytes, int from, int limit) {
    long digits = earlier;
    int end = from;
    while (bytes.length - end >= Long.BYTES && digits <= MAX_BEFORE_WORD) {
      long word = (long) LONGS.get(bytes, end) ^ (ONES * '0');
      long others = ((word + ONES * (0x80 - 10)) | word) & HIGH_BITS;
      int count = Math.min(Long.numberOfTrailingZeros(others) >>> 3, limit - end);
      if (count > 0) {
        digits = digits * POWERS_OF_TEN[count] + valueOf(word << (Long.SIZE - count * Byte.SIZE));
        end += count;
      }
      if (count < Long.BYTES) {
        at = end;
        return digits;
      }
    }
    for (;
        end < limit && bytes[end] >= '0' && bytes[end] <= '9' && digits <= MAX_BEFORE_DIGIT;
        end++) {
      digits = digits * 10 + (bytes[end] - '0');
    }
    at = end;
    return digits;
  }

  /** Joins eight digits, the first in the lowest byte, into pairs, fours and then one number. */
  private static long valueOf(long word) {
    long pairs = (word * 10 + (word >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }
}
