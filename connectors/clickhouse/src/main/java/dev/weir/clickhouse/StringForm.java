package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.type.Type;
import dev.weir.toolkit.framing.Encodings;

/** How records give the value of a string column, which in ClickHouse holds any bytes. */
enum StringForm {
  TEXT,
  BYTES;

  static StringForm suiting(Type given) {
    return given instanceof Type.Bytes ? BYTES : TEXT;
  }

  static byte[] bytesOf(Object value) {
    return value instanceof String text ? Encodings.encode(text) : (byte[]) value;
  }

  Type type() {
    return this == TEXT ? Type.TEXT : Type.BYTES;
  }

  Object read(byte[] bytes) {
    return this == TEXT ? new String(bytes, UTF_8) : bytes;
  }
}
