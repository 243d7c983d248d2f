package dev.weir.json;

import static dev.weir.json.QuickSyntax.HIGH_BITS;
import static dev.weir.json.QuickSyntax.ONES;
import static dev.weir.json.QuickSyntax.byteAt;
import static dev.weir.json.QuickSyntax.firstBytes;
import static dev.weir.json.QuickSyntax.require;
import static dev.weir.json.QuickSyntax.wordAt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.Tape;
import dev.weir.toolkit.framing.Encodings;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Reads the strings and keys of the quick parsers, under the rules of {@link QuickSyntax}. {@link
 * #scan} finds a text, and the methods that take only the input's bytes then give it.
 */
final class QuickStrings {
  private static final int MAX_ESCAPED_BYTES = 4;

  /** Longer keys are left to Jackson, which enforces the limit on their length. */
  private static final int MAX_KEY_BYTES = 1 << 10;

  private static final long HASH_FACTOR = 0x9E3779B97F4A7C15L;

  /** A text's UTF-8 with its escapes undone. */
  private byte[] unescaped = new byte[256];

  private boolean isAscii;
  private boolean hasEscapes;
  private int start;
  private int length;

  /** Reads the string at this quote, but does not validate its UTF-8. */
  int scan(byte[] bytes, int quote) {
    int end = endOfRun(bytes, quote + 1, HIGH_BITS);
    start = quote + 1;
    length = end - quote - 1;
    hasEscapes = false;
    isAscii = byteAt(bytes, end) == '"';
    return isAscii ? end + 1 : scanRest(bytes, end);
  }

  /** Reads a key and its colon. */
  int scanKey(byte[] bytes, int quote) {
    require(byteAt(bytes, quote) == '"');
    int end = QuickSyntax.colon(bytes, scan(bytes, quote));
    require(end - quote <= MAX_KEY_BYTES);
    validate(bytes);
    return end;
  }

  void validate(byte[] bytes) {
    require(isAscii || Encodings.isUtf8(source(bytes), start, length));
  }

  /** Reads a string onto the tape. */
  int put(byte[] bytes, int quote, Tape tape, int position) {
    int end = endOfRun(bytes, quote + 1, HIGH_BITS);
    if (byteAt(bytes, end) != '"') {
      return putComplex(bytes, quote, tape, position);
    }
    tape.put(position, Tape.TEXT, tape.slice(bytes, quote + 1, end - quote - 1));
    return end + 1;
  }

  private int putComplex(byte[] bytes, int quote, Tape tape, int position) {
    int end = scan(bytes, quote);
    validate(bytes);
    long slice = hasEscapes ? tape.copy(unescaped, 0, length) : tape.slice(bytes, start, length);
    tape.put(position, Tape.TEXT, slice);
    return end;
  }

  String string(byte[] bytes) {
    if (isAscii) {
      return new String(bytes, start, length, ISO_8859_1);
    }
    String text = new String(source(bytes), start, length, UTF_8);
    // The constructor puts U+FFFD in place of invalid bytes.
    if (text.indexOf(0xFFFD) >= 0) {
      validate(bytes);
    }
    return text;
  }

  byte[] utf8(byte[] bytes) {
    return Arrays.copyOfRange(source(bytes), start, start + length);
  }

  boolean isEqualTo(byte[] bytes, byte[] utf8) {
    return Arrays.equals(source(bytes), start, start + length, utf8, 0, utf8.length);
  }

  /** A hash whose high bits are the best. */
  long hash(byte[] bytes, long seed) {
    byte[] source = source(bytes);
    long hash = (seed + length) * HASH_FACTOR;
    for (int i = 0; i < length; i += Long.BYTES) {
      long word = wordAt(source, start + i) & firstBytes(length - i);
      hash = (hash ^ (hash >>> 32) ^ word) * HASH_FACTOR;
    }
    return hash;
  }

  private byte[] source(byte[] bytes) {
    return hasEscapes ? unescaped : bytes;
  }

  /**
   * The first quote, backslash or control character.
   *
   * @param stopBits {@link QuickSyntax#HIGH_BITS} to stop at a byte outside ASCII too, or else 0
   */
  private static int endOfRun(byte[] bytes, int from, long stopBits) {
    for (int end = from; ; end += Long.BYTES) {
      long word = wordAt(bytes, end);
      long stops = specialBytes(word) | (word & stopBits);
      if (stops != 0) {
        return end + (Long.numberOfTrailingZeros(stops) >>> 3);
      }
    }
  }

  /** Sets the high bit of the first quote, backslash or control character, and of none before. */
  static long specialBytes(long word) {
    // Flipping this bit puts the quote right after the control characters.
    long borrows = ((word ^ (ONES * 2)) - ONES * '!') | ((word ^ (ONES * '\\')) - ONES);
    return borrows & ~word & HIGH_BITS;
  }

  /** Text with escapes, or with characters outside ASCII. */
  private int scanRest(byte[] bytes, int stop) {
    int from = start;
    int end = endOfRun(bytes, stop, 0);
    if (byteAt(bytes, end) == '"') {
      length = end - from;
      return end + 1;
    }
    hasEscapes = true;
    start = 0;
    length = 0;
    while (true) {
      append(bytes, from, end - from);
      if (byteAt(bytes, end) == '"') {
        return end + 1;
      }
      from = unescape(bytes, end);
      end = endOfRun(bytes, from, 0);
    }
  }

  /** Also makes room for the character after it. */
  private void append(byte[] bytes, int from, int count) {
    if (unescaped.length - length < count + MAX_ESCAPED_BYTES) {
      unescaped = Arrays.copyOf(unescaped, length + Math.max(length, count) + MAX_ESCAPED_BYTES);
    }
    System.arraycopy(bytes, from, unescaped, length, count);
    length += count;
  }

  private void append(int codePoint) {
    int following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    int lead = following == 0 ? 0 : 0xFF80 >> following;
    unescaped[length++] = (byte) (lead | (codePoint >> (6 * following)));
    while (following-- > 0) {
      unescaped[length++] = (byte) (0x80 | ((codePoint >> (6 * following)) & 0x3F));
    }
  }

  /** Reads one escape, or two that are a surrogate pair. */
  private int unescape(byte[] bytes, int at) {
    char first = escapedCharacter(bytes, at);
    if (!Character.isSurrogate(first)) {
      append(first);
      return bytes[at + 1] == 'u' ? at + 6 : at + 2;
    }
    char second = escapedCharacter(bytes, at + 6);
    require(Character.isSurrogatePair(first, second));
    append(Character.toCodePoint(first, second));
    return at + 12;
  }

  private static char escapedCharacter(byte[] bytes, int at) {
    require(byteAt(bytes, at) == '\\');
    int letter = byteAt(bytes, at + 1);
    return switch (letter) {
      case '"', '\\', '/' -> (char) letter;
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'u' -> fourHexDigits(bytes, at + 2);
      default -> throw Tape.fallback();
    };
  }

  private static char fourHexDigits(byte[] bytes, int from) {
    int character = 0;
    for (int at = from; at < from + 4; at++) {
      require(HexFormat.isHexDigit(byteAt(bytes, at)));
      character = character << 4 | HexFormat.fromHexDigit(bytes[at]);
    }
    return (char) character;
  }
}
