package dev.weir.jdbc.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.IsoTimes;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over one row in the text format of COPY: cells separated by tabs, with backslash
 * escapes, and {@code \N} for null. As a {@link CharSequence} it is the current cell, one character
 * for each byte, which suits parsers of ASCII. Not thread-safe.
 */
final class CellCursor implements CharSequence {
  /** The escape letters for the characters from backspace (8) to carriage return (13). */
  static final String ESCAPE_LETTERS = "btnvfr";

  private static final byte[] NOTHING = {};
  private static final int MAX_LONG_DIGITS = 18;

  private byte[] row = NOTHING;
  private int next;
  private int rowEnd;

  // The current cell, without its escapes.
  private byte[] bytes = NOTHING;
  private int start;
  private int end;

  void begin(byte[] array, int from, int to) {
    row = array;
    next = from;
    rowEnd = to;
  }

  /** Moves to the next cell, and returns false if it is null. */
  boolean advance() {
    byte[] array = row;
    int from = next;
    if (from > rowEnd) {
      throw Errors.DECODE_FAILED.because("the row has fewer cells than its table has columns");
    }
    int at = from;
    boolean escaped = false;
    for (; at < rowEnd && array[at] != '\t'; at++) {
      escaped |= array[at] == '\\';
    }
    next = at + 1;
    if (!escaped) {
      pointAt(array, from, at);
    } else if (at - from == 2 && array[from] == '\\' && array[from + 1] == 'N') {
      return false;
    } else {
      unescape(from, at);
    }
    return true;
  }

  /** Makes these bytes the current cell. */
  void pointAt(byte[] array, int from, int to) {
    bytes = array;
    start = from;
    end = to;
  }

  @Override
  public int length() {
    return end - start;
  }

  @Override
  public char charAt(int index) {
    return (char) (at(index) & 0xFF);
  }

  @Override
  public CharSequence subSequence(int from, int to) {
    return toString().substring(from, to);
  }

  @Override
  public String toString() {
    return new String(bytes, start, length(), ISO_8859_1);
  }

  /** A byte of the current cell, or 0 past its end. */
  byte at(int index) {
    return index < end - start ? bytes[start + index] : 0;
  }

  boolean asBoolean() {
    if (length() != 1 || (at(0) != 't' && at(0) != 'f')) {
      throw malformed();
    }
    return at(0) == 't';
  }

  /** Accumulates a negative number, because {@code Long.MIN_VALUE} has no positive counterpart. */
  long asInteger(int bits) {
    boolean negative = at(0) == '-';
    int first = negative ? start + 1 : start;
    long value = 0;
    for (int i = first; i < end; i++) {
      value = value * 10 - digit(bytes[i]);
    }
    // With at most 19 digits, an overflow wraps only once, and so shows as a positive value.
    long least = (-1L << (bits - 1)) + (negative ? 0 : 1);
    if (first == end || end - first > MAX_LONG_DIGITS + 1 || value > 0 || value < least) {
      throw malformed();
    }
    return negative ? value : -value;
  }

  double asFloat(boolean single) {
    try {
      return single ? Float.parseFloat(asText()) : Double.parseDouble(asText());
    } catch (NumberFormatException _) {
      throw malformed();
    }
  }

  BigDecimal asDecimal(Type.Decimal type) {
    BigDecimal value = asDecimal();
    if (type.isBounded()
        && (value.scale() != type.scale() || value.precision() > type.precision())) {
      throw malformed();
    }
    return value;
  }

  private BigDecimal asDecimal() {
    if (length() > MAX_LONG_DIGITS) {
      String text = asText();
      if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
        throw malformed();
      }
      return new BigDecimal(text);
    }
    boolean negative = at(0) == '-';
    long unscaled = 0;
    int scale = 0;
    for (int i = negative ? start + 1 : start; i < end; i++) {
      if (bytes[i] == '.') {
        scale = end - i - 1;
      } else {
        unscaled = unscaled * 10 + digit(bytes[i]);
      }
    }
    return BigDecimal.valueOf(negative ? -unscaled : unscaled, scale);
  }

  LocalDate asDate() {
    return finite(IsoTimes.sqlDate(this));
  }

  LocalTime asTime() {
    if (at(0) == '2' && at(1) == '4') {
      throw unrepresentable("a time of day ends before 24:00");
    }
    return finite(IsoTimes.sqlTime(this));
  }

  /** Ignores the offset of a {@code timestamptz}, which is zero because sessions run in UTC. */
  LocalDateTime asDateTime() {
    return finite(IsoTimes.sqlDateTime(this));
  }

  String asText() {
    return new String(bytes, start, end - start, UTF_8);
  }

  /** Parses {@code bytea} in hex format, which starts with {@code \x}. */
  byte[] asBytes() {
    String text = asText();
    if (!text.startsWith("\\x")) {
      throw malformed();
    }
    return HexFormat.of().parseHex(text, 2, text.length());
  }

  /** Returns the record error for a valid PostgreSQL value that the Weir type cannot hold. */
  WeirException unrepresentable(String reason) {
    return Errors.VALUE_INVALID
        .because(reason)
        .with(ErrorField.VALUE, asText())
        .with(ErrorField.REMEDY, "Name the column in the source's text_columns.");
  }

  /** Returns the record error for text that no server sends, such as an edited error record's. */
  WeirException malformed() {
    return Errors.DECODE_FAILED
        .because("the value is not as PostgreSQL writes one of its column's type")
        .with(ErrorField.VALUE, asText());
  }

  private <T> T finite(@Nullable T parsed) {
    if (parsed == null) {
      throw unrepresentable("the value is not a finite date or time");
    }
    return parsed;
  }

  private int digit(byte character) {
    if (character < '0' || character > '9') {
      throw unrepresentable("the value is not a finite number");
    }
    return character - '0';
  }

  private void unescape(int from, int to) {
    byte[] plain = new byte[to - from];
    int length = 0;
    int at = from;
    while (at < to) {
      byte character = row[at++];
      if (character == '\\' && at < to) {
        character = row[at++];
        int control = ESCAPE_LETTERS.indexOf(character);
        character = control < 0 ? character : (byte) ('\b' + control);
      }
      plain[length++] = character;
    }
    pointAt(plain, 0, length);
  }
}
