package dev.weir.avro;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** The schema in which records of a known type are written. */
final class DerivedSchema {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private int records;

  private DerivedSchema() {}

  static Schema of(Type.Struct type) {
    return new DerivedSchema().schemaOf(type);
  }

  private Schema schemaOf(Type type) {
    return switch (type) {
      case Type.Simple simple -> simple(simple);
      case Type.Int whole when whole.valueClass() == Long.class ->
          Schema.create(
              whole.max().bitLength() < Integer.SIZE ? Schema.Type.INT : Schema.Type.LONG);
      case Type.Int whole ->
          logical(LogicalTypes.decimal(whole.max().toString().length()), Schema.Type.BYTES);
      case Type.Decimal decimal ->
          logical(
              decimal.isBounded()
                  ? LogicalTypes.decimal(decimal.precision(), decimal.scale())
                  : LogicalTypes.bigDecimal(),
              Schema.Type.BYTES);
      case Type.Bytes _ -> Schema.create(Schema.Type.BYTES);
      case Type.Time _ -> logical(LogicalTypes.timeMicros(), Schema.Type.LONG);
      case Type.Timestamp(int digits) -> timestamp("timestamp-", digits);
      case Type.LocalTimestamp(int digits) -> timestamp("local-timestamp-", digits);
      case Type.ListOf list ->
          Schema.createArray(schemaOf(list.element(), list.nullableElements()));
      case Type.MapOf map -> Schema.createMap(schemaOf(map.value(), map.nullableValues()));
      case Type.Struct struct -> struct(struct);
    };
  }

  private Schema schemaOf(Type type, boolean nullable) {
    return nullable
        ? Schema.createUnion(Schema.create(Schema.Type.NULL), schemaOf(type))
        : schemaOf(type);
  }

  private static Schema simple(Type.Simple type) {
    return switch (type) {
      case BOOL -> Schema.create(Schema.Type.BOOLEAN);
      case FLOAT32 -> Schema.create(Schema.Type.FLOAT);
      case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
      case TEXT, DURATION -> Schema.create(Schema.Type.STRING);
      case UUID -> logical(LogicalTypes.uuid(), Schema.Type.STRING);
      case DATE -> logical(LogicalTypes.date(), Schema.Type.INT);
      case ANY -> throw unknown("the field's type is not known");
    };
  }

  private Schema struct(Type.Struct struct) {
    if (struct.open()) {
      throw unknown("the records' fields are not known");
    }
    String name = records++ == 0 ? "Record" : "Record" + records;
    List<Schema.Field> fields = new ArrayList<>();
    for (Field field : struct.fields()) {
      try {
        if (!NAME.matcher(field.name()).matches()) {
          throw Errors.SCHEMA_MISMATCH
              .because("an Avro name has only letters, digits and underscores")
              .with(ErrorField.REMEDY, "Rename the field in a step.");
        }
        fields.add(
            new Schema.Field(
                field.name(), schemaOf(field.type(), field.nullable() || field.optional())));
      } catch (WeirException e) {
        throw e.within(field.name());
      }
    }
    return Schema.createRecord(name, null, null, false, fields);
  }

  private static Schema timestamp(String prefix, int digits) {
    String unit = digits <= 3 ? "millis" : digits <= 6 ? "micros" : "nanos";
    return logical(new LogicalType(prefix + unit), Schema.Type.LONG);
  }

  private static Schema logical(LogicalType logical, Schema.Type underlying) {
    return logical.addToSchema(Schema.create(underlying));
  }

  private static WeirException unknown(String reason) {
    return Errors.SCHEMA_MISMATCH
        .because(reason + ", and Avro needs a schema")
        .with(ErrorField.REMEDY, "Set the format's schema, or select the fields and cast them.");
  }
}
