package dev.weir.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Type;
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

/** The types of names and addresses that have a fixed width. */
final class IdentifierTypes {
  private static final byte[] MAPPED_IPV4_PREFIX = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

  private IdentifierTypes() {}

  static NativeType uuid(String name) {
    return NativeType.fixedWidth(
        name,
        Type.UUID,
        16,
        into -> (Write.OfObject) value -> putUuid(into, (UUID) value),
        (data, at) -> new UUID(data.signedAt(at, 8), data.signedAt(at + 8, 8)));
  }

  private static void putUuid(ColumnBuffer into, UUID uuid) {
    into.putInteger(uuid.getMostSignificantBits(), 8);
    into.putInteger(uuid.getLeastSignificantBits(), 8);
  }

  /** An enum's blank value is its least number. */
  static NativeType enumeration(SqlExpression type, int width) {
    Map<String, Long> numbers = new HashMap<>();
    Map<Long, String> names = new HashMap<>();
    for (String argument : type.arguments()) {
      SqlExpression.Labelled entry = SqlExpression.labelled(argument);
      if (entry.label() == null) {
        throw NativeTypes.unsupported(type.text());
      }
      long number = Long.parseLong(entry.rest().replace("=", "").strip());
      numbers.put(entry.label(), number);
      names.put(number, entry.label());
    }
    long blank = Collections.min(numbers.values());
    FixedWidthColumn.Reader reader =
        (data, at) -> requireNonNull(names.get(data.signedAt(at, width)));
    return NativeType.scalar(
        type.text(),
        Type.TEXT,
        into -> new FixedWidthColumn(into, width, blank, enumWriter(into, width, numbers), reader));
  }

  private static Write.OfObject enumWriter(
      ColumnBuffer into, int width, Map<String, Long> numbers) {
    return value -> {
      Long number = numbers.get((String) value);
      if (number == null) {
        throw invalid("the column's enum has no such name", value);
      }
      into.putInteger(number, width);
    };
  }

  /** Text is read without its padding. Zeros at the end of bytes may be a part of them. */
  static NativeType fixedString(String name, Type type, int width) {
    StringForm form = StringForm.forType(type);
    return NativeType.fixedWidth(
        name,
        type,
        width,
        into -> {
          FixedStringWriter writer = new FixedStringWriter(into, width, form);
          return form == StringForm.TEXT ? writer : (Write.OfObject) value -> writer.write(value);
        },
        (data, at) -> {
          int length = width;
          while (form == StringForm.TEXT && length > 0 && data.bytes()[at + length - 1] == 0) {
            length--;
          }
          return form.read(data.copyOf(at, length));
        });
  }

  /** Pads a shorter value with zero bytes, as the server would. */
  private record FixedStringWriter(ColumnBuffer into, int width, StringForm form)
      implements Write.OfText {
    @Override
    public void write(Object value) {
      byte[] bytes = StringForm.bytesOf(value);
      write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
      if (length > width) {
        Object value = form.read(Arrays.copyOfRange(bytes, start, start + length));
        throw invalid("the column holds at most " + width + " bytes", value);
      }
      into.put(bytes, start, length);
      into.putWideInteger(0, width - length);
    }
  }

  static NativeType ipv4(String name) {
    return NativeType.fixedWidth(
        name,
        Type.TEXT,
        4,
        into ->
            (Write.OfObject)
                value -> into.putInteger(ByteBuffer.wrap(parseIpv4((String) value)).getInt(), 4),
        (data, at) -> format(ByteBuffer.allocate(4).putInt((int) data.signedAt(at, 4)).array()));
  }

  static NativeType ipv6(String name) {
    return NativeType.fixedWidth(
        name,
        Type.TEXT,
        16,
        into -> (Write.OfObject) value -> putIpv6(into, (String) value),
        (data, at) -> format(data.copyOf(at, 16)));
  }

  /** Stores an IPv4 address in its mapped form, as the server would. */
  private static void putIpv6(ColumnBuffer into, String text) {
    byte[] address = text.contains(":") ? parseIpv6(text) : parseIpv4(text);
    into.put(MAPPED_IPV4_PREFIX, 0, 16 - address.length);
    into.put(address, 0, address.length);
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
