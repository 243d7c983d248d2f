package dev.weir.json;

import static dev.weir.json.QuickSyntax.HIGH_BITS;
import static dev.weir.json.QuickSyntax.ONES;
import static dev.weir.json.QuickSyntax.byteAt;
import static dev.weir.json.QuickSyntax.require;
import static dev.weir.json.QuickSyntax.wordAt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.api.format.Tape;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Reads the numbers of the quick parsers, under the rules of {@link QuickSyntax}. */
final class QuickNumbers {
  /** These two keep well within the limits that the path through Jackson enforces. */
  private static final int MAX_LENGTH = 100;

  private static final int MAX_EXPONENT = 999;

  private static final long[] POWERS_OF_TEN = {
    1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000
  };
  private static final long MAX_BEFORE_WORD = Long.MAX_VALUE / 100_000_000 - 1;

  /** Digits that do not fit a long. Negation leaves it as it is. */
  private static final long OVERFLOW = Long.MIN_VALUE;

  private long digits;
  private int scale;
  private boolean isInteger;

  /** Validates a number. {@link #value} and {@link #put} then give it. */
  int scan(byte[] bytes, int start) {
    boolean negative = byteAt(bytes, start) == '-';
    int first = negative ? start + 1 : start;
    int point = appendDigits(0, bytes, first);
    require(point == first + 1 || bytes[first] != '0');
    int end = byteAt(bytes, point) == '.' ? appendDigits(digits, bytes, point + 1) : point;
    scale = Math.max(0, end - point - 1);
    digits = negative ? -digits : digits;
    if ((byteAt(bytes, end) | ' ') == 'e') {
      end = exponent(bytes, end + 1);
    }
    isInteger = end == point;
    require(end - start <= MAX_LENGTH);
    return end;
  }

  /** The plain value of the last number, which lies between these positions. */
  Number value(byte[] bytes, int start, int end) {
    if (digits != OVERFLOW) {
      return isInteger ? (Number) Long.valueOf(digits) : BigDecimal.valueOf(digits, scale);
    }
    String text = new String(bytes, start, end - start, ISO_8859_1);
    if (!isInteger) {
      return new BigDecimal(text);
    }
    BigInteger integer = new BigInteger(text);
    return integer.bitLength() < Long.SIZE ? (Number) integer.longValue() : integer;
  }

  /** Reads a number onto the tape. */
  int put(byte[] bytes, int start, Tape tape, int position) {
    int end = scan(bytes, start);
    if (digits != OVERFLOW && scale >= 0) {
      tape.put(position, isInteger ? Tape.LONG : Tape.DECIMAL + scale, digits);
    } else {
      putLarge(value(bytes, start, end), tape, position);
    }
    return end;
  }

  private static void putLarge(Number number, Tape tape, int position) {
    if (number instanceof Long lowest) {
      tape.put(position, Tape.LONG, lowest);
    } else {
      tape.putObject(position, number);
    }
  }

  private int exponent(byte[] bytes, int start) {
    long unscaled = digits;
    int sign = byteAt(bytes, start);
    int end = appendDigits(0, bytes, sign == '-' || sign == '+' ? start + 1 : start);
    require(digits >= 0 && digits <= MAX_EXPONENT);
    scale += (int) (sign == '-' ? digits : -digits);
    digits = unscaled;
    return end;
  }

  /** Reads one digit or more, up to eight at a time. */
  private int appendDigits(long earlier, byte[] bytes, int from) {
    long word = wordAt(bytes, from) ^ (ONES * '0');
    int count = leadingDigits(word);
    require(count > 0);
    long value = append(earlier, word, count);
    int end = from + count;
    while (count == Long.BYTES) {
      word = wordAt(bytes, end) ^ (ONES * '0');
      count = leadingDigits(word);
      value = count == 0 ? value : append(value, word, count);
      end += count;
    }
    digits = value;
    return end;
  }

  private static int leadingDigits(long word) {
    return Long.numberOfTrailingZeros(((word + ONES * (0x80 - 10)) | word) & HIGH_BITS) >>> 3;
  }

  private static long append(long earlier, long word, int count) {
    long more = valueOf(word << (Long.SIZE - count * Byte.SIZE));
    long power = POWERS_OF_TEN[count];
    boolean fits =
        earlier >= 0 && (earlier <= MAX_BEFORE_WORD || earlier <= (Long.MAX_VALUE - more) / power);
    return fits ? earlier * power + more : OVERFLOW;
  }

  /** Joins eight digits, the first in the lowest byte, into pairs, fours and then one number. */
  private static long valueOf(long word) {
    long pairs = (word * 10 + (word >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }
}
