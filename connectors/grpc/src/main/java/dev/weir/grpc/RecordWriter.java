package dev.weir.grpc;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.toolkit.framing.Encodings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes rows as the {@code records} fields of a {@code Batch}. For one thread. */
final class RecordWriter {
  static final EncodedTable TABLE = new EncodedTable((RowFormat.Layout) RecordWriter::newEncoder);

  private final MessageBuffer out;

  /** For each depth, the names last written there, which the next record is likely to share. */
  private final @Nullable EncodedNames[] lastNames = new EncodedNames[Wire.MAX_DEPTH];

  private record EncodedNames(FieldNames names, byte[] bytes) {}

  RecordWriter(MessageBuffer out) {
    this.out = out;
  }

  private static RowFormat.Encoder newEncoder(OutputBuffer block) {
    MessageBuffer record = new MessageBuffer(1 << 10);
    RecordWriter writer = new RecordWriter(record);
    return row -> {
      record.clear();
      writer.structField(BatchMessage.RECORD, row, 0);
      record.writeTo(block);
    };
  }

  private void structField(int tag, Row row, int depth) {
    int start = out.begin(tag);
    struct(row, depth);
    out.end(start);
  }

  void struct(Row row, int depth) {
    int inner = Wire.deeper(depth, Errors.VALUE_INVALID);
    names(row.names(), depth);
    for (int i = 0; i < row.size(); i++) {
      try {
        value(Wire.STRUCT_VALUE, row.valueAt(i), inner);
      } catch (WeirException e) {
        throw e.withinKey(row.names().asList().get(i));
      }
    }
  }

  void names(FieldNames names, int depth) {
    EncodedNames last = lastNames[depth];
    if (last == null || !last.names.equals(names)) {
      MessageBuffer encoded = new MessageBuffer(128);
      names.asList().forEach(name -> encoded.text(Wire.NAME, Encodings.requireUnicode(name)));
      last = new EncodedNames(names, encoded.toByteArray());
      lastNames[depth] = last;
    }
    out.bytes(Wire.STRUCT_NAMES, last.bytes);
  }

  void value(int tag, @Nullable Object value, int depth) {
    int start = out.begin(tag);
    switch (value) {
      case null -> out.unsigned(Wire.NULL, 1);
      case String text -> out.text(Wire.TEXT, Encodings.requireUnicode(text));
      case Long number -> out.signed(Wire.INT, number);
      case Boolean flag -> out.unsigned(Wire.BOOL, flag ? 1 : 0);
      case Double number -> out.fixed(Wire.DOUBLE, Double.doubleToRawLongBits(number), Long.BYTES);
      case Float number -> out.fixed(Wire.FLOAT, Float.floatToRawIntBits(number), Integer.BYTES);
      case BigDecimal number -> decimal(number);
      case BigInteger number -> out.bytes(Wire.BIG_INT, digits(number, 0));
      case byte[] bytes -> out.bytes(Wire.BYTES, bytes);
      case UUID id -> out.bytes(Wire.UUID_BYTES, bytesOf(id));
      case LocalDate date -> out.signed(Wire.DATE, date.toEpochDay());
      case LocalTime time -> out.signed(Wire.TIME, time.toNanoOfDay());
      case Instant time -> instant(Wire.INSTANT, time);
      case LocalDateTime time -> instant(Wire.LOCAL_DATE_TIME, time.toInstant(ZoneOffset.UTC));
      case Duration length -> seconds(Wire.DURATION, length.getSeconds(), length.getNano());
      case Row row -> structField(Wire.STRUCT, row, depth);
      case List<?> list -> list(list, Wire.deeper(depth, Errors.VALUE_INVALID));
      case Map<?, ?> map -> map(map, Wire.deeper(depth, Errors.VALUE_INVALID));
      default -> throw new IllegalArgumentException("Not a plain value: " + value.getClass());
    }
    out.end(start);
  }

  private void decimal(BigDecimal number) {
    int start = out.begin(Wire.DECIMAL);
    out.bytes(Wire.UNSCALED, digits(number.unscaledValue(), number.scale()));
    out.signed(Wire.SCALE, number.scale());
    out.end(start);
  }

  private void instant(int tag, Instant time) {
    seconds(tag, time.getEpochSecond(), time.getNano());
  }

  private void seconds(int tag, long seconds, int nanos) {
    int start = out.begin(tag);
    out.signed(Wire.SECONDS, seconds);
    out.unsigned(Wire.NANOS, nanos);
    out.end(start);
  }

  private void list(List<?> list, int depth) {
    int start = out.begin(Wire.LIST);
    for (Object element : list) {
      value(Wire.ELEMENT, element, depth);
    }
    out.end(start);
  }

  private void map(Map<?, ?> map, int depth) {
    int start = out.begin(Wire.MAP);
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      value(Wire.ELEMENT, entry.getKey(), depth);
      value(Wire.ELEMENT, entry.getValue(), depth);
    }
    out.end(start);
  }

  private static byte[] digits(BigInteger unscaled, int scale) {
    byte[] digits = unscaled.toByteArray();
    Wire.checkNumber(digits, scale, Errors.VALUE_INVALID);
    return digits;
  }

  private static byte[] bytesOf(UUID id) {
    return ByteBuffer.allocate(2 * Long.BYTES)
        .putLong(id.getMostSignificantBits())
        .putLong(id.getLeastSignificantBits())
        .array();
  }
}
