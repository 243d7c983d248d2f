package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.framing.Encodings;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes rows for one COPY, and buffers the bytes that have not been sent. Text is UTF-8. */
abstract sealed class CopyEncoder permits BinaryCopyEncoder, TextCopyEncoder {
  final JdbcColumn[] columns;
  byte[] bytes = new byte[1 << 10];
  int size;
  private int rowStart;

  CopyEncoder(List<JdbcColumn> columns) {
    this.columns = columns.toArray(JdbcColumn[]::new);
  }

  /** Prefers the binary format, which is faster, if it covers all the column types. */
  static CopyEncoder of(List<JdbcColumn> columns) {
    return BinaryCopyEncoder.covers(columns)
        ? new BinaryCopyEncoder(columns)
        : new TextCopyEncoder(columns);
  }

  /** The name of the format in a COPY statement. */
  abstract String format();

  /** Adds a row's next value, or throws a record error. */
  abstract void add(int column, @Nullable Object value);

  void startRow() {
    rowStart = size;
  }

  final void discardRow() {
    size = rowStart;
  }

  /** Adds what follows the last row. */
  void finish() {}

  /** Adds the text if it is printable ASCII without a backslash, and returns whether it did. */
  final boolean addIfPlain(String text) {
    int length = text.length();
    reserve(length);
    byte[] into = bytes;
    int start = size;
    for (int i = 0; i < length; i++) {
      char character = text.charAt(i);
      if (character < ' ' || character > '~' || character == '\\') {
        return false;
      }
      into[start + i] = (byte) character;
    }
    size = start + length;
    return true;
  }

  static byte[] encode(String text) {
    if (text.indexOf(0) >= 0) {
      throw Errors.VALUE_INVALID
          .because("PostgreSQL's text cannot hold the character U+0000")
          .with(ErrorField.VALUE, text)
          .with(ErrorField.REMEDY, "Remove it in a stage, or make the column bytea.");
    }
    return Encodings.encode(text);
  }

  /** Makes room for a value and one byte after it. */
  final void reserve(int length) {
    if (bytes.length - size <= length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + length + 1));
    }
  }
}
