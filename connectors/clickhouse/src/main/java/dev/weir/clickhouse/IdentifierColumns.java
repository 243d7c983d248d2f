package dev.weir.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Write;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** The builders of names and addresses that have a fixed width. */
final class IdentifierColumns {
  private IdentifierColumns() {}

  record Uuids(ColumnBuffer values) implements ColumnBuilder.FixedWidth, Write.OfObject {
    @Override
    public void write(Object value) {
      UUID uuid = (UUID) value;
      values.putInteger(uuid.getMostSignificantBits(), Long.BYTES);
      values.putInteger(uuid.getLeastSignificantBits(), Long.BYTES);
    }

    @Override
    public int width() {
      return 2 * Long.BYTES;
    }

    @Override
    public Object read(Chunk data, int offset) {
      return new UUID(
          data.signedAt(offset, Long.BYTES), data.signedAt(offset + Long.BYTES, Long.BYTES));
    }
  }

  /** An enum's blank value is its least number. */
  record Enums(
      ColumnBuffer values,
      int width,
      Map<String, Long> numbers,
      Map<Long, String> names,
      long blankBits)
      implements ColumnBuilder.FixedWidth, Write.OfObject {

    static Enums of(ColumnBuffer values, int width, Map<String, Long> numbers) {
      Map<Long, String> names = new HashMap<>();
      numbers.forEach((name, number) -> names.put(number, name));
      return new Enums(values, width, numbers, names, Collections.min(numbers.values()));
    }

    @Override
    public void write(Object value) {
      Long number = numbers.get((String) value);
      if (number == null) {
        throw invalid("the column's enum has no such name", value);
      }
      values.putInteger(number, width);
    }

    @Override
    public Object read(Chunk data, int offset) {
      return requireNonNull(names.get(data.signedAt(offset, width)));
    }
  }

  /** A shorter value is padded with zero bytes, as the server would pad it. */
  record FixedStrings(ColumnBuffer values, int width, StringForm form)
      implements ColumnBuilder.FixedWidth, Write.OfObject {
    @Override
    public void write(Object value) {
      byte[] bytes = StringForm.bytesOf(value);
      if (bytes.length > width) {
        throw invalid("the column holds at most " + width + " bytes", form.read(bytes));
      }
      values.put(bytes.length == width ? bytes : Arrays.copyOf(bytes, width), 0, width);
    }

    /** Text comes back without its padding. Zeros at the end of bytes may be a part of them. */
    @Override
    public Object read(Chunk data, int offset) {
      int length = width;
      while (form == StringForm.TEXT
          && length > 0
          && data.unsignedAt(offset + length - 1, 1) == 0) {
        length--;
      }
      return form.read(data.copyOf(offset, length));
    }
  }

  record Ipv4s(ColumnBuffer values) implements ColumnBuilder.FixedWidth, Write.OfObject {
    @Override
    public void write(Object value) {
      values.putInteger(ByteBuffer.wrap(parseIpv4((String) value)).getInt(), Integer.BYTES);
    }

    @Override
    public int width() {
      return Integer.BYTES;
    }

    @Override
    public Object read(Chunk data, int offset) {
      int address = (int) data.signedAt(offset, Integer.BYTES);
      return format(ByteBuffer.allocate(Integer.BYTES).putInt(address).array());
    }
  }

  /** An IPv4 address is stored in its mapped form, as the server would store it. */
  record Ipv6s(ColumnBuffer values) implements ColumnBuilder.FixedWidth, Write.OfObject {
    private static final byte[] MAPPED_PREFIX = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

    @Override
    public void write(Object value) {
      String text = (String) value;
      byte[] address = text.contains(":") ? parseIpv6(text) : parseIpv4(text);
      values.put(MAPPED_PREFIX, 0, width() - address.length);
      values.put(address, 0, address.length);
    }

    @Override
    public int width() {
      return 16;
    }

    @Override
    public Object read(Chunk data, int offset) {
      return format(data.copyOf(offset, width()));
    }
  }

  private static byte[] parseIpv4(String text) {
    String rule = "an IPv4 address is four numbers of 0 to 255, without leading zeros";
    try {
      // The JDK also reads 1.2 and 010.0.0.1, whose meaning depends on who is asked.
      InetAddress address = Inet4Address.ofLiteral(text);
      if (!address.getHostAddress().equals(text)) {
        throw invalid(rule, text);
      }
      return address.getAddress();
    } catch (IllegalArgumentException e) {
      throw invalid(rule, text);
    }
  }

  private static byte[] parseIpv6(String text) {
    if (text.contains("%")) {
      throw invalid("the column cannot hold the zone of an IPv6 address", text);
    }
    try {
      return Inet6Address.ofLiteral(text).getAddress();
    } catch (IllegalArgumentException e) {
      throw invalid("the text is not an IPv6 address", text);
    }
  }

  private static String format(byte[] address) {
    try {
      return InetAddress.getByAddress(address).getHostAddress();
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("An address has 4 or 16 bytes", e);
    }
  }

  private static WeirException invalid(String rule, Object value) {
    return Errors.VALUE_INVALID.because(rule).with(ErrorField.VALUE, value);
  }
}
