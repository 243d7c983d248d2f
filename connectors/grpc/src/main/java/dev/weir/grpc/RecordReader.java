package dev.weir.grpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@code Struct} message as a row. Anything but a whole, valid record is a {@code
 * record.decode.failed}. For one thread.
 */
final class RecordReader {
  private static final Row EMPTY = Row.of();
  private static final String NOT_PROTOBUF = "it is not valid protobuf";
  private static final int MAX_CACHED_BYTES = 256 << 10;
  private static final int NANOS_PER_SECOND = 1_000_000_000;

  /** Rows with the same fields share one object, so that the steps resolve the fields once. */
  private final Map<ByteBuffer, FieldNames> namesByEncoding = new HashMap<>();

  private int cachedBytes;

  private CodedInputStream in = CodedInputStream.newInstance(new byte[0]);

  Row read(ByteBuffer record) {
    in = CodedInputStream.newInstance(record);
    try {
      return struct(0);
    } catch (IOException _) {
      throw invalid(NOT_PROTOBUF);
    } catch (DateTimeException _) {
      throw invalid("a date or time is out of range");
    }
  }

  private Row struct(int depth) throws IOException {
    int inner = Wire.deeper(depth, Errors.DECODE_FAILED);
    FieldNames names = EMPTY.names();
    @Nullable Object[] values = {};
    int count = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (tag == Wire.STRUCT_VALUE) {
        check(count < values.length, "a struct has a value without a name");
        values[count++] = value(inner);
      } else if (tag == Wire.STRUCT_NAMES) {
        check(values.length == 0, "a struct has its names twice");
        names = names();
        values = new Object[names.size()];
      } else {
        skip(in, tag);
      }
    }
    check(count == values.length, "a struct has a name without a value");
    return Row.wrap(names, values);
  }

  private FieldNames names() throws IOException {
    byte[] encoded = in.readByteArray();
    FieldNames names = namesByEncoding.get(ByteBuffer.wrap(encoded));
    return names == null ? parseNames(encoded) : names;
  }

  private FieldNames parseNames(byte[] encoded) throws IOException {
    List<String> list = new ArrayList<>();
    CodedInputStream fields = CodedInputStream.newInstance(encoded);
    for (int tag = fields.readTag(); tag != 0; tag = fields.readTag()) {
      if (tag == Wire.NAME) {
        list.add(fields.readStringRequireUtf8());
      } else {
        skip(fields, tag);
      }
    }
    check(list.stream().distinct().count() == list.size(), "two fields have the same name");
    if (cachedBytes > MAX_CACHED_BYTES) {
      namesByEncoding.clear();
      cachedBytes = 0;
    }
    FieldNames names = FieldNames.of(list);
    namesByEncoding.put(ByteBuffer.wrap(encoded), names);
    cachedBytes += encoded.length;
    return names;
  }

  private @Nullable Object value(int depth) throws IOException {
    int outer = in.pushLimit(in.readRawVarint32());
    Object value = valueOfKind(in.readTag(), depth);
    check(in.isAtEnd(), "a value has more than one kind");
    in.popLimit(outer);
    return value;
  }

  private @Nullable Object valueOfKind(int tag, int depth) throws IOException {
    return switch (tag) {
      case Wire.TEXT -> in.readStringRequireUtf8();
      case Wire.INT -> in.readSInt64();
      case Wire.NULL -> {
        skip(in, tag);
        yield null;
      }
      case Wire.BOOL -> in.readBool();
      case Wire.FLOAT -> in.readFloat();
      case Wire.DOUBLE -> in.readDouble();
      case Wire.BIG_INT -> integer(in.readByteArray(), 0);
      case Wire.BYTES -> in.readByteArray();
      case Wire.UUID_BYTES -> uuid(ByteBuffer.wrap(in.readByteArray()));
      case Wire.DATE -> LocalDate.ofEpochDay(in.readSInt64());
      case Wire.TIME -> LocalTime.ofNanoOfDay(in.readSInt64());
      default -> message(tag, depth);
    };
  }

  private Object message(int tag, int depth) throws IOException {
    check(WireFormat.getTagWireType(tag) == Wire.SIZED, "a value is of no known kind");
    int outer = in.pushLimit(in.readRawVarint32());
    Object value =
        switch (tag) {
          case Wire.DECIMAL -> decimal();
          case Wire.INSTANT, Wire.LOCAL_DATE_TIME, Wire.DURATION -> time(tag);
          case Wire.LIST -> Collections.unmodifiableList(elements(depth));
          case Wire.MAP -> map(elements(depth));
          case Wire.STRUCT -> struct(depth);
          default -> throw invalid("a value is of no known kind");
        };
    in.popLimit(outer);
    return value;
  }

  private BigDecimal decimal() throws IOException {
    byte[] unscaled = {};
    int scale = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case Wire.UNSCALED -> unscaled = in.readByteArray();
        case Wire.SCALE -> scale = in.readSInt32();
        default -> skip(in, tag);
      }
    }
    return new BigDecimal(integer(unscaled, scale), scale);
  }

  private Object time(int kind) throws IOException {
    long seconds = 0;
    int nanos = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case Wire.SECONDS -> seconds = in.readSInt64();
        case Wire.NANOS -> nanos = in.readUInt32();
        default -> skip(in, tag);
      }
    }
    check(nanos >= 0 && nanos < NANOS_PER_SECOND, "a date or time is out of range");
    return switch (kind) {
      case Wire.INSTANT -> Instant.ofEpochSecond(seconds, nanos);
      case Wire.DURATION -> Duration.ofSeconds(seconds, nanos);
      default -> LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);
    };
  }

  private List<@Nullable Object> elements(int depth) throws IOException {
    int inner = Wire.deeper(depth, Errors.DECODE_FAILED);
    List<@Nullable Object> elements = new ArrayList<>();
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (tag == Wire.ELEMENT) {
        elements.add(value(inner));
      } else {
        skip(in, tag);
      }
    }
    return elements;
  }

  private static Map<Object, @Nullable Object> map(List<@Nullable Object> keysAndValues) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 1; i < keysAndValues.size(); i += 2) {
      Object key = keysAndValues.get(i - 1);
      if (key != null) {
        map.put(key, keysAndValues.get(i));
      }
    }
    check(2 * map.size() == keysAndValues.size(), "a map's key is null, repeated or has no value");
    return Collections.unmodifiableMap(map);
  }

  private static BigInteger integer(byte[] digits, int scale) {
    Wire.checkNumber(digits, scale, Errors.DECODE_FAILED);
    return digits.length == 0 ? BigInteger.ZERO : new BigInteger(digits);
  }

  private static UUID uuid(ByteBuffer bits) {
    check(bits.remaining() == 2 * Long.BYTES, "a UUID does not have 16 bytes");
    return new UUID(bits.getLong(), bits.getLong());
  }

  private static void skip(CodedInputStream message, int tag) throws IOException {
    check(message.skipField(tag), NOT_PROTOBUF);
  }

  private static void check(boolean isValid, String reason) {
    if (!isValid) {
      throw invalid(reason);
    }
  }

  private static WeirException invalid(String reason) {
    return Errors.DECODE_FAILED.because(reason);
  }
}
