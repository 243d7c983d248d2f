package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.type.Type;
import dev.weir.toolkit.framing.Encodings;

/** Whether records supply a string column as text or as bytes. ClickHouse stores any bytes. */
enum StringForm {
  TEXT,
  BYTES;

  static StringForm forType(Type declared) {
    return declared instanceof Type.Bytes ? BYTES : TEXT;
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
