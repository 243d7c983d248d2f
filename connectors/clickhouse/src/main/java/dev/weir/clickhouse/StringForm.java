package dev.weir.clickhouse;

import dev.weir.api.type.Type;

/** How records give the value of a string column, which in ClickHouse holds any bytes. */
enum StringForm {
  TEXT,
  BYTES;

  static StringForm suiting(Type given) {
    return given instanceof Type.Bytes ? BYTES : TEXT;
  }

  static byte[] bytesOf(Object value) {
    return value instanceof String text ? Utf8.encode(text) : (byte[]) value;
  }

  Type type() {
    return this == TEXT ? Type.TEXT : Type.BYTES;
  }

  Object read(byte[] bytes) {
    return this == TEXT ? Utf8.decode(bytes) : bytes;
  }
}
