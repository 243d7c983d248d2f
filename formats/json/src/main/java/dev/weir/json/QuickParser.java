package dev.weir.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses the usual JSON object straight from its bytes, guessing each key from the objects before
 * it. It judges nothing: at anything odd, wrong or merely rare it gives up, and Jackson decides.
 */
final class QuickParser {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final int MAX_DIGITS = 18;
  private static final Object GIVE_UP = new Object();

  private final KeyTree keys = new KeyTree();
  private final int maxDepth;
  private byte[] bytes = {};
  private int at;
  private int limit;

  QuickParser(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  /** The object that fills the buffer, or null if Jackson must look at it. */
  @Nullable Row parse(ByteBuffer payload) {
    bytes = payload.array();
    at = payload.arrayOffset() + payload.position();
    limit = payload.arrayOffset() + payload.limit();
    Object value = nextSign() == '{' ? object(keys.root(), 1) : GIVE_UP;
    return value instanceof Row row && nextSign() < 0 ? row : null;
  }

  /** The next byte that is not white space, or -1 at the end. */
  private int nextSign() {
    while (at < limit) {
      int sign = bytes[at++] & 0xFF;
      if (sign > ' ' || (sign != ' ' && sign != '\n' && sign != '\r' && sign != '\t')) {
        return sign;
      }
    }
    return -1;
  }

  private @Nullable Object value(int sign, KeyTree.Node key, int depth) {
    return switch (sign) {
      case '"' -> text();
      case '{' -> depth < maxDepth ? object(keys.inside(key), depth + 1) : GIVE_UP;
      case '[' -> depth < maxDepth ? array(key, depth + 1) : GIVE_UP;
      case 't' -> word("rue", true);
      case 'f' -> word("alse", false);
      case 'n' -> word("ull", null);
      default -> sign < 0 ? GIVE_UP : number(sign);
    };
  }

  @SuppressWarnings("ReferenceEquality") // GIVE_UP is a marker.
  private Object object(KeyTree.Node start, int depth) {
    @Nullable Object[] values = new Object[start.usualSize];
    KeyTree.Node key = start;
    int size = 0;
    int sign = nextSign();
    while (sign != '}' || size > 0) {
      key = sign == '"' ? key(key) : null;
      Object value = key != null && nextSign() == ':' ? value(nextSign(), key, depth) : GIVE_UP;
      if (key == null || value == GIVE_UP) {
        return GIVE_UP;
      }
      if (size == values.length) {
        values = Arrays.copyOf(values, 2 * size + 1);
      }
      values[size++] = value;
      sign = nextSign();
      if (sign == '}') {
        break;
      }
      sign = sign == ',' ? nextSign() : -1;
    }
    start.usualSize = size;
    FieldNames names = keys.namesUpTo(key);
    return names == null
        ? GIVE_UP
        : Row.wrap(names, size == values.length ? values : Arrays.copyOf(values, size));
  }

  private KeyTree.@Nullable Node key(KeyTree.Node previous) {
    for (KeyTree.Node guess = previous.firstNext; guess != null; guess = guess.sibling) {
      if (isAhead(guess)) {
        at += guess.quoted.length;
        return guess;
      }
    }
    int start = at;
    return text() instanceof String name
        ? keys.add(previous, name, Arrays.copyOfRange(bytes, start, at))
        : null;
  }

  private boolean isAhead(KeyTree.Node key) {
    int length = key.quoted.length;
    if (limit - at < Math.max(length, Long.BYTES)) {
      return limit - at >= length && Arrays.equals(bytes, at, at + length, key.quoted, 0, length);
    }
    return (((long) LONGS.get(bytes, at) ^ key.firstWord) & key.firstWordMask) == 0
        && (length <= Long.BYTES || Arrays.equals(bytes, at, at + length, key.quoted, 0, length));
  }

  @SuppressWarnings("ReferenceEquality") // GIVE_UP is a marker.
  private Object array(KeyTree.Node key, int depth) {
    int sign = nextSign();
    if (sign == ']') {
      return Collections.emptyList();
    }
    List<@Nullable Object> elements = new ArrayList<>(4);
    while (true) {
      Object element = value(sign, key, depth);
      sign = nextSign();
      if (element == GIVE_UP || (sign != ',' && sign != ']')) {
        return GIVE_UP;
      }
      elements.add(element);
      if (sign == ']') {
        return Collections.unmodifiableList(elements);
      }
      sign = nextSign();
    }
  }

  private @Nullable Object word(String rest, @Nullable Object value) {
    for (int i = 0; i < rest.length(); i++) {
      if (at == limit || bytes[at++] != rest.charAt(i)) {
        return GIVE_UP;
      }
    }
    return value;
  }

  /** Up to 18 digits with no exponent. What follows them is the caller's to judge. */
  private Object number(int sign) {
    int start = sign == '-' ? at : at - 1;
    int point = -1;
    long digits = 0;
    int end = start;
    for (; end < limit; end++) {
      int digit = bytes[end] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (bytes[end] == '.' && point < 0) {
        point = end;
      } else {
        break;
      }
    }
    int whole = (point < 0 ? end : point) - start;
    boolean wellFormed = whole > 0 && (whole == 1 || bytes[start] != '0') && point != end - 1;
    if (!wellFormed || end - start > MAX_DIGITS) {
      return GIVE_UP;
    }
    at = end;
    long value = sign == '-' ? -digits : digits;
    return point < 0 ? (Object) value : BigDecimal.valueOf(value, end - point - 1);
  }

  private Object text() {
    int start = at;
    int end = endOfPlainText(start);
    if (end < limit && bytes[end] == '"') {
      at = end + 1;
      return new String(bytes, start, end - start, ISO_8859_1);
    }
    return richText();
  }

  /** The first quote, backslash, control character or byte outside ASCII. */
  private int endOfPlainText(int from) {
    int end = from;
    for (; limit - end >= Long.BYTES; end += Long.BYTES) {
      long word = (long) LONGS.get(bytes, end);
      long stops =
          (((word ^ (ONES * '"')) - ONES)
                  | ((word ^ (ONES * '\\')) - ONES)
                  | (word - ONES * ' ')
                  | word)
              & HIGH_BITS;
      if (stops != 0) {
        return end + (Long.numberOfTrailingZeros(stops) >>> 3);
      }
    }
    while (end < limit && bytes[end] >= ' ' && bytes[end] != '"' && bytes[end] != '\\') {
      end++;
    }
    return end;
  }

  /** Text with escapes, or with characters outside ASCII. */
  private Object richText() {
    StringBuilder text = new StringBuilder();
    while (true) {
      int start = at;
      while (at < limit
          && (bytes[at] < 0 || (bytes[at] >= ' ' && bytes[at] != '"' && bytes[at] != '\\'))) {
        at++;
      }
      String piece = new String(bytes, start, at - start, UTF_8);
      int stop = at < limit ? bytes[at++] : -1;
      int escaped = stop == '\\' ? escape() : -1;
      if (piece.indexOf(0xFFFD) >= 0 || (stop != '"' && escaped < 0)) {
        return GIVE_UP;
      }
      if (stop == '"') {
        return text.isEmpty() ? piece : text.append(piece).toString();
      }
      text.append(piece).append((char) escaped);
    }
  }

  /** The character that the escape after a backslash stands for, or -1. */
  private int escape() {
    int letter = at < limit ? bytes[at++] : -1;
    if (letter != 'u') {
      int index = "\"\\/bfnrt".indexOf(letter);
      return index < 0 ? -1 : "\"\\/\b\f\n\r\t".charAt(index);
    }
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
