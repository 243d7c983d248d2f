package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.framing.Encodings;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growable buffer for the data of a COPY. Numbers are big-endian, and text is UTF-8. */
class CopyBuffer {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  byte[] bytes = new byte[1 << 10];
  int size;

  /** Adds the lowest {@code width} bytes. */
  final void addNumber(long bits, int width) {
    reserve(Long.BYTES);
    WORDS.set(bytes, size, bits << (Long.SIZE - width * Byte.SIZE));
    size += width;
  }

  final void addBytes(byte[] more, int start, int length) {
    reserve(length);
    System.arraycopy(more, start, bytes, size, length);
    size += length;
  }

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
      grow(length);
    }
  }

  private void grow(int length) {
    bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + length + 1));
  }
}
