package dev.weir.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.avro.io.BinaryData;

/** Builds a valid or invalid payload from its encoded parts. */
final class Wire {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  static Wire wire() {
    return new Wire();
  }

  static Wire framed(int id) {
    return wire().raw(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
  }

  Wire numbers(long... values) {
    byte[] varint = new byte[10];
    for (long value : values) {
      out.write(varint, 0, BinaryData.encodeLong(value, varint, 0));
    }
    return this;
  }

  Wire text(String value) {
    return sized(value.getBytes(UTF_8));
  }

  Wire sized(byte[] bytes) {
    return numbers(bytes.length).raw(bytes);
  }

  Wire hex(String digits) {
    return raw(HexFormat.of().parseHex(digits));
  }

  Wire raw(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  byte[] toBytes() {
    return out.toByteArray();
  }
}
