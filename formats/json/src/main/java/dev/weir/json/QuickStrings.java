package dev.weir.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads the strings of a {@link QuickParser}, and leaves invalid or unusual ones to Jackson. */
final class QuickStrings {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;
  private static final int MAX_ESCAPED_BYTES = 4;

  /** A text's UTF-8 with its escapes undone, so that it is decoded in one call. */
  private byte[] unescaped = new byte[256];

  private int size;
  private int at;

  /** The position after the closing quote of the last text. */
  int end() {
    return at;
  }

  /** The string that begins after a quote, or null if Jackson must parse it. */
  @Nullable String read(byte[] bytes, int start, int limit) {
    int end = endOfRun(bytes, start, limit, HIGH_BITS);
    if (end == limit || bytes[end] != '"') {
      return readComplex(bytes, start, limit);
    }
    at = end + 1;
    return new String(bytes, start, end - start, ISO_8859_1);
  }

  /**
   * The first quote, backslash or control character.
   *
   * @param stopBits {@link #HIGH_BITS} to stop at a byte outside ASCII too, or else 0
   */
  private static int endOfRun(byte[] bytes, int from, int limit, long stopBits) {
    int end = from;
    for (; limit - end >= Long.BYTES; end += Long.BYTES) {
      long word = (long) LONGS.get(bytes, end);
      long borrows =
          ((word ^ (ONES * '"')) - ONES) | ((word ^ (ONES * '\\')) - ONES) | (word - ONES * ' ');
      long stops = (borrows & ~word & HIGH_BITS) | (word & stopBits);
      if (stops != 0) {
        return end + (Long.numberOfTrailingZeros(stops) >>> 3);
      }
    }
    while (end < limit && !stops(bytes[end], stopBits)) {
      end++;
    }
    return end;
  }

  private static boolean stops(byte next, long stopBits) {
    return next < 0 ? stopBits != 0 : next < ' ' || next == '"' || next == '\\';
  }

  /** Text with escapes, or with characters outside ASCII. */
  private @Nullable String readComplex(byte[] bytes, int start, int limit) {
    size = 0;
    at = start;
    while (true) {
      int from = at;
      int end = endOfRun(bytes, from, limit, 0);
      at = end + 1;
      int stop = end < limit ? bytes[end] : -1;
      if (stop == '"' && size == 0) {
        return decode(bytes, from, end - from);
      }
      append(bytes, from, end - from);
      if (stop == '"') {
        return decode(unescaped, 0, size);
      }
      int codePoint = stop == '\\' ? escapedCodePoint(bytes, limit) : -1;
      if (codePoint < 0) {
        return null;
      }
      append(codePoint);
    }
  }

  /** Gives up on U+FFFD, which the constructor may have put in place of invalid bytes. */
  private static @Nullable String decode(byte[] bytes, int from, int length) {
    String text = new String(bytes, from, length, UTF_8);
    return text.indexOf(0xFFFD) < 0 ? text : null;
  }

  /** Also makes room for the character after it. */
  private void append(byte[] bytes, int from, int length) {
    if (unescaped.length - size < length + MAX_ESCAPED_BYTES) {
      unescaped = Arrays.copyOf(unescaped, Math.max(2 * size, size + length) + MAX_ESCAPED_BYTES);
    }
    System.arraycopy(bytes, from, unescaped, size, length);
    size += length;
  }

  private void append(int codePoint) {
    int following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    int lead = following == 0 ? 0 : 0xFF80 >> following;
    unescaped[size++] = (byte) (lead | (codePoint >> (6 * following)));
    while (following-- > 0) {
      unescaped[size++] = (byte) (0x80 | ((codePoint >> (6 * following)) & 0x3F));
    }
  }

  /** The code point of the escape after a backslash, or -1 if it is invalid or unpaired. */
  private int escapedCodePoint(byte[] bytes, int limit) {
    int first = escapedCharacter(bytes, limit);
    if (first < Character.MIN_SURROGATE || first > Character.MAX_SURROGATE) {
      return first;
    }
    int second = at < limit && bytes[at++] == '\\' ? escapedCharacter(bytes, limit) : -1;
    return second >= 0 && Character.isSurrogatePair((char) first, (char) second)
        ? Character.toCodePoint((char) first, (char) second)
        : -1;
  }

  private int escapedCharacter(byte[] bytes, int limit) {
    int letter = at < limit ? bytes[at++] : -1;
    return switch (letter) {
      case '"', '\\', '/' -> letter;
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'u' -> fourHexDigits(bytes, limit);
      default -> -1;
    };
  }

  private int fourHexDigits(byte[] bytes, int limit) {
    int character = 0;
    for (int i = 0; i < 4; i++) {
      if (at == limit || !HexFormat.isHexDigit(bytes[at])) {
        return -1;
      }
      character = character << 4 | HexFormat.fromHexDigit(bytes[at++]);
    }
    return character;
  }
}
