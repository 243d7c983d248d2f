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
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Encodes values by an Avro schema. The caller has already converted them to {@link #typeOf}. */
final class SchemaWriter {
  private static final int MAX_DEPTH = 100;
  private static final int NANO_DIGITS = 9;

  private SchemaWriter() {}

  /** The type of the schema's values. Throws if the schema cannot be written. */
  static Type typeOf(Schema schema, int depth) {
    Settings.require(depth < MAX_DEPTH, "schema", "a recursive schema cannot be written");
    Type logical = LogicalValues.typeOf(schema.getLogicalType());
    if (logical != null) {
      return logical;
    }
    return switch (schema.getType()) {
      case BOOLEAN -> Type.BOOL;
      case INT -> Type.INT32;
      case LONG -> Type.INT64;
      case FLOAT -> Type.FLOAT32;
      case DOUBLE -> Type.FLOAT64;
      case STRING, ENUM -> Type.TEXT;
      case BYTES -> Type.BYTES;
      case FIXED -> new Type.Bytes(OptionalInt.of(schema.getFixedSize()));
      case ARRAY ->
          new Type.ListOf(
              typeOf(schema.getElementType(), depth + 1), schema.getElementType().isUnion());
      case MAP ->
          new Type.MapOf(
              Type.TEXT, typeOf(schema.getValueType(), depth + 1), schema.getValueType().isUnion());
      case RECORD ->
          new Type.Struct(
              schema.getFields().stream().map(field -> fieldOf(field, depth + 1)).toList(), false);
      case UNION, NULL -> {
        Settings.require(
            schema.isUnion() && schema.getTypes().size() == 2 && schema.isNullable(),
            "schema",
            "only a union of null and one other type can be written");
        yield typeOf(schema.getTypes().get(1 - nullIndex(schema)), depth + 1);
      }
    };
  }

  static void write(@Nullable Object value, Schema schema, Type type, Encoder out)
      throws IOException {
    if (!schema.isUnion()) {
      writePresent(requireNonNull(value), schema, type, out);
    } else if (value == null) {
      out.writeIndex(nullIndex(schema));
    } else {
      int index = 1 - nullIndex(schema);
      out.writeIndex(index);
      writePresent(value, schema.getTypes().get(index), type, out);
    }
  }

  private static Field fieldOf(Schema.Field field, int depth) {
    return new Field(field.name(), typeOf(field.schema(), depth), field.schema().isUnion(), false);
  }

  private static int nullIndex(Schema union) {
    return union.getTypes().getFirst().getType() == Schema.Type.NULL ? 0 : 1;
  }

  private static void writePresent(Object value, Schema schema, Type type, Encoder out)
      throws IOException {
    switch (schema.getType()) {
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case INT, LONG -> out.writeLong(value instanceof Long number ? number : ticks(value, type));
      case FLOAT -> out.writeFloat((Float) value);
      case DOUBLE -> out.writeDouble((Double) value);
      case STRING -> out.writeBytes(Encodings.encode(value.toString()));
      case BYTES -> out.writeBytes(bytesOf(value, schema));
      case FIXED -> out.writeFixed(bytesOf(value, schema));
      case ENUM -> out.writeEnum(symbol(schema, (String) value));
      case ARRAY -> {
        out.setItemCount(((List<?>) value).size());
        for (Object each : (List<?>) value) {
          write(each, schema.getElementType(), ((Type.ListOf) type).element(), out);
        }
        out.writeArrayEnd();
      }
      case MAP -> {
        out.setItemCount(((Map<?, ?>) value).size());
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          out.writeBytes(Encodings.encode((String) requireNonNull(entry.getKey())));
          write(entry.getValue(), schema.getValueType(), ((Type.MapOf) type).value(), out);
        }
        out.writeMapEnd();
      }
      case RECORD -> writeRow((Row) value, schema.getFields(), ((Type.Struct) type).fields(), out);
      case UNION, NULL -> throw new IllegalArgumentException("A union cannot hold a union");
    }
  }

  private static void writeRow(Row row, List<Schema.Field> schemas, List<Field> fields, Encoder out)
      throws IOException {
    for (int i = 0; i < fields.size(); i++) {
      try {
        write(row.valueAt(i), schemas.get(i).schema(), fields.get(i).type(), out);
      } catch (WeirException e) {
        throw e.within(fields.get(i).name());
      }
    }
  }

  private static byte[] bytesOf(Object value, Schema schema) {
    if (value instanceof UUID id) {
      return ByteBuffer.allocate(16)
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits())
          .array();
    }
    if (!(value instanceof BigDecimal number)) {
      return (byte[]) value;
    }
    LogicalType logical = schema.getLogicalType();
    if (schema.getType() == Schema.Type.FIXED) {
      return new Conversions.DecimalConversion().toFixed(number, schema, logical).bytes();
    }
    return logical instanceof LogicalTypes.Decimal
        ? number.unscaledValue().toByteArray()
        : new Conversions.BigDecimalConversion().toBytes(number, schema, logical).array();
  }

  private static int symbol(Schema schema, String name) {
    if (!schema.hasEnumSymbol(name)) {
      throw Errors.VALUE_INVALID
          .because("the enum has no such symbol")
          .with(ErrorField.VALUE, name);
    }
    return schema.getEnumOrdinal(name);
  }

  /** A date or time in the unit of its logical type. */
  private static long ticks(Object time, Type type) {
    Object value = time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : time;
    try {
      return switch (type) {
        case Type.Time(int digits) ->
            ((LocalTime) value).toNanoOfDay() / Math.powExact(10, NANO_DIGITS - digits);
        case Type.Timestamp(int digits) -> ticks((Instant) value, digits);
        case Type.LocalTimestamp(int digits) -> ticks((Instant) value, digits);
        default -> Math.toIntExact(((LocalDate) value).toEpochDay());
      };
    } catch (ArithmeticException _) {
      throw Errors.VALUE_INVALID
          .because("the time is outside the range of its Avro type")
          .with(ErrorField.VALUE, value);
    }
  }

  private static long ticks(Instant instant, int digits) {
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), Math.powExact(10L, digits)),
        instant.getNano() / Math.powExact(10, NANO_DIGITS - digits));
  }
}
