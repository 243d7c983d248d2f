package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows in the text format of PostgreSQL's COPY, as UTF-8. */
final class CopyText {
  private byte[] bytes = new byte[1 << 17];
  private int size;
  private int rowStart;

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
    rowStart = 0;
  }

  /** Adds a value as {@link PostgresType} gives it, or throws a record error. */
  void add(@Nullable Object value) {
    reserve(IsoText.MAX_LENGTH);
    switch (value) {
      case null -> addEscape('N');
      case String text -> addText(text);
      case Long number when number >= 0 ->
          size = IsoText.digits(number, widthOf(number), bytes, size);
      case LocalDate date -> size = IsoText.write(date, bytes, size);
      case Instant at -> size = IsoText.write(at, bytes, size);
      case LocalDateTime time -> size = IsoText.write(time, bytes, size);
      default -> addText(ValueText.of(value));
    }
    bytes[size++] = '\t';
  }

  /** Ends a row of at least one value. */
  void endRow() {
    bytes[size - 1] = '\n';
    rowStart = size;
  }

  void discardRow() {
    size = rowStart;
  }

  private static int widthOf(long number) {
    int width = 1;
    for (long rest = number; rest >= 10; rest /= 10) {
      width++;
    }
    return width;
  }

  private void addText(String text) {
    int length = text.length();
    reserve(length);
    byte[] into = bytes;
    int start = size;
    for (int i = 0; i < length; i++) {
      char character = text.charAt(i);
      if (character < ' ' || character > '~' || character == '\\') {
        addEscaped(text);
        return;
      }
      into[start + i] = (byte) character;
    }
    size = start + length;
  }

  private void addEscaped(String text) {
    ValueText.requireUnicode(text);
    byte[] encoded = text.getBytes(UTF_8);
    reserve(Math.multiplyExact(2, encoded.length));
    for (byte each : encoded) {
      switch (each) {
        case 0 ->
            throw Errors.VALUE_INVALID
                .because("PostgreSQL's text cannot hold the character U+0000")
                .with(ErrorField.VALUE, text)
                .with(ErrorField.REMEDY, "Remove it in a stage, or make the column bytea.");
        case '\\' -> addEscape('\\');
        case '\t' -> addEscape('t');
        case '\n' -> addEscape('n');
        case '\r' -> addEscape('r');
        default -> bytes[size++] = each;
      }
    }
  }

  private void addEscape(char letter) {
    bytes[size++] = '\\';
    bytes[size++] = (byte) letter;
  }

  /** Makes room for a value and the tab after it. */
  private void reserve(int length) {
    if (bytes.length - size <= length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + length + 1));
    }
  }
}
