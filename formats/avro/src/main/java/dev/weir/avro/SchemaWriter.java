package dev.weir.avro;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.framing.Encodings;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Encodes values by one Avro schema. The caller has already converted them to {@code type}. */
record SchemaWriter(Type type, boolean nullable, Body body) {
  private static final int MAX_DEPTH = 100;

  interface Body {
    void write(Object value, Encoder out) throws IOException;
  }

  /** Stands for null in a {@link Body}. */
  private enum Nothing {
    NULL
  }

  static SchemaWriter of(Schema schema) {
    return of(schema, 0);
  }

  void write(@Nullable Object value, Encoder out) throws IOException {
    body.write(value == null ? Nothing.NULL : value, out);
  }

  private static SchemaWriter of(Schema schema, int depth) {
    Settings.require(depth < MAX_DEPTH, "schema", "a recursive schema cannot be written");
    SchemaWriter logical = logical(schema);
    if (logical != null) {
      return logical;
    }
    return switch (schema.getType()) {
      case BOOLEAN -> notNull(Type.BOOL, (value, out) -> out.writeBoolean((Boolean) value));
      case INT -> notNull(Type.INT32, (value, out) -> out.writeLong((Long) value));
      case LONG -> notNull(Type.INT64, (value, out) -> out.writeLong((Long) value));
      case FLOAT -> notNull(Type.FLOAT32, (value, out) -> out.writeFloat((Float) value));
      case DOUBLE -> notNull(Type.FLOAT64, (value, out) -> out.writeDouble((Double) value));
      case STRING -> notNull(Type.TEXT, SchemaWriter::writeText);
      case BYTES -> notNull(Type.BYTES, (value, out) -> out.writeBytes((byte[]) value));
      case FIXED ->
          notNull(
              new Type.Bytes(OptionalInt.of(schema.getFixedSize())),
              (value, out) -> out.writeFixed((byte[]) value));
      case ENUM ->
          notNull(Type.TEXT, (value, out) -> out.writeEnum(symbol(schema, (String) value)));
      case ARRAY -> list(of(schema.getElementType(), depth + 1));
      case MAP -> map(of(schema.getValueType(), depth + 1));
      case RECORD -> struct(schema, depth);
      case UNION, NULL -> orNull(schema, depth);
    };
  }

  private static @Nullable SchemaWriter logical(Schema schema) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return notNull(
          new Type.Decimal(decimal.getPrecision(), decimal.getScale()),
          (value, out) -> writeUnscaled((BigDecimal) value, schema, out));
    }
    String name = schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    int digits = LogicalValues.digitsOf(name);
    return switch (name) {
      case "big-decimal" ->
          notNull(
              Type.Decimal.UNBOUNDED,
              (value, out) ->
                  out.writeBytes(
                      new Conversions.BigDecimalConversion()
                          .toBytes((BigDecimal) value, schema, schema.getLogicalType())));
      case "uuid" -> notNull(Type.UUID, (value, out) -> writeUuid((UUID) value, schema, out));
      case "date" -> notNull(Type.DATE, (value, out) -> out.writeInt(days((LocalDate) value)));
      case "time-millis", "time-micros" ->
          notNull(
              new Type.Time(digits),
              (value, out) ->
                  out.writeLong(((LocalTime) value).toNanoOfDay() / Math.powExact(10, 9 - digits)));
      case "timestamp-millis", "timestamp-micros", "timestamp-nanos" ->
          notNull(
              new Type.Timestamp(digits),
              (value, out) -> out.writeLong(ticks((Instant) value, digits)));
      case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
          notNull(
              new Type.LocalTimestamp(digits),
              (value, out) ->
                  out.writeLong(ticks(((LocalDateTime) value).toInstant(ZoneOffset.UTC), digits)));
      default -> null;
    };
  }

  private static SchemaWriter orNull(Schema schema, int depth) {
    List<Schema> branches = schema.isUnion() ? schema.getTypes() : List.of();
    Settings.require(
        branches.size() == 2 && schema.isNullable(),
        "schema",
        "only a union of null and one other type can be written");
    int index = branches.getFirst().isNullable() ? 1 : 0;
    SchemaWriter inner = of(branches.get(index), depth + 1);
    return new SchemaWriter(
        inner.type,
        true,
        (value, out) -> {
          out.writeIndex(value instanceof Nothing ? 1 - index : index);
          if (!(value instanceof Nothing)) {
            inner.write(value, out);
          }
        });
  }

  private static SchemaWriter struct(Schema schema, int depth) {
    List<SchemaWriter> writers =
        schema.getFields().stream().map(field -> of(field.schema(), depth + 1)).toList();
    List<Field> fields = new ArrayList<>();
    for (SchemaWriter writer : writers) {
      fields.add(
          new Field(
              schema.getFields().get(fields.size()).name(), writer.type, writer.nullable, false));
    }
    return notNull(
        new Type.Struct(fields, false),
        (value, out) -> {
          for (int i = 0; i < writers.size(); i++) {
            try {
              writers.get(i).write(((Row) value).valueAt(i), out);
            } catch (WeirException e) {
              throw e.within(fields.get(i).name());
            }
          }
        });
  }

  private static SchemaWriter list(SchemaWriter element) {
    return notNull(
        new Type.ListOf(element.type, element.nullable),
        (value, out) -> {
          out.setItemCount(((List<?>) value).size());
          for (Object each : (List<?>) value) {
            element.write(each, out);
          }
          out.writeArrayEnd();
        });
  }

  private static SchemaWriter map(SchemaWriter values) {
    return notNull(
        new Type.MapOf(Type.TEXT, values.type, values.nullable),
        (value, out) -> {
          out.setItemCount(((Map<?, ?>) value).size());
          for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            writeText(requireNonNull(entry.getKey()), out);
            values.write(entry.getValue(), out);
          }
          out.writeMapEnd();
        });
  }

  private static void writeText(Object value, Encoder out) throws IOException {
    out.writeBytes(Encodings.encode((String) value));
  }

  private static void writeUnscaled(BigDecimal value, Schema schema, Encoder out)
      throws IOException {
    byte[] bytes = value.unscaledValue().toByteArray();
    if (schema.getType() == Schema.Type.BYTES) {
      out.writeBytes(bytes);
      return;
    }
    byte[] sign = new byte[schema.getFixedSize() - bytes.length];
    Arrays.fill(sign, (byte) (value.signum() >> 1));
    out.writeFixed(sign);
    out.writeFixed(bytes);
  }

  private static void writeUuid(UUID value, Schema schema, Encoder out) throws IOException {
    if (schema.getType() == Schema.Type.STRING) {
      out.writeString(value.toString());
    } else {
      out.writeFixed(
          ByteBuffer.allocate(16)
              .putLong(value.getMostSignificantBits())
              .putLong(value.getLeastSignificantBits())
              .array());
    }
  }

  private static int symbol(Schema schema, String name) {
    if (!schema.hasEnumSymbol(name)) {
      throw Errors.VALUE_INVALID
          .because("the enum has no such symbol")
          .with(ErrorField.VALUE, name);
    }
    return schema.getEnumOrdinal(name);
  }

  private static int days(LocalDate date) {
    if (date.toEpochDay() != (int) date.toEpochDay()) {
      throw outOfRange(date);
    }
    return (int) date.toEpochDay();
  }

  private static long ticks(Instant instant, int digits) {
    try {
      return Math.addExact(
          Math.multiplyExact(instant.getEpochSecond(), Math.powExact(10L, digits)),
          instant.getNano() / Math.powExact(10, 9 - digits));
    } catch (ArithmeticException _) {
      throw outOfRange(instant);
    }
  }

  private static WeirException outOfRange(Object time) {
    return Errors.VALUE_INVALID
        .because("the time is outside the range of its Avro type")
        .with(ErrorField.VALUE, time);
  }

  private static SchemaWriter notNull(Type type, Body body) {
    return new SchemaWriter(type, false, body);
  }
}
