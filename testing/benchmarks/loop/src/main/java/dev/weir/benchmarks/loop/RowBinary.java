package dev.weir.benchmarks.loop;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** A reusable buffer of values in ClickHouse's RowBinary format. It checks no ranges. */
public final class RowBinary {
  private static final VarHandle SHORTS = byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
  private static final VarHandle LONGS = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private byte[] bytes = new byte[1 << 20];
  private int size;

  RowBinary() {}

  void int16(int value) {
    int at = claim(Short.BYTES);
    SHORTS.set(bytes, at, (short) value);
  }

  void int64(long value) {
    int at = claim(Long.BYTES);
    LONGS.set(bytes, at, value);
  }

  void float64(double value) {
    int64(Double.doubleToRawLongBits(value));
  }

  void string(Utf8 text) {
    string(text.getBytes(), text.getByteLength());
  }

  void string(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    string(encoded, encoded.length);
  }

  private void string(byte[] encoded, int length) {
    length(length);
    int at = claim(length);
    System.arraycopy(encoded, 0, bytes, at, length);
  }

  /** Writes a nullable column's marker, and says whether the value must follow. */
  boolean present(@Nullable Object value) {
    int8(value == null ? 1 : 0);
    return value != null;
  }

  void length(int length) {
    int rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      int8(rest | 0x80);
    }
    int8(rest);
  }

  int size() {
    return size;
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  void clear() {
    size = 0;
  }

  private void int8(int value) {
    int at = claim(1);
    bytes[at] = (byte) value;
  }

  private int claim(int count) {
    int at = size;
    size += count;
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, size * 2);
    }
    return at;
  }
}
