package dev.weir.acceptance.fusion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Bare values of one schema, or containers with several records of any of three schemas. */
final class RandomAvro implements RandomInput {
  private final Dice dice;
  private final RandomRecords records;
  private final Type.Struct type;
  private final List<Schema> writers = new ArrayList<>();
  private final boolean isBare;
  private int messages;

  RandomAvro(Dice dice) {
    this.dice = dice;
    records = new RandomRecords(dice);
    type = records.struct(3, 3);
    isBare = dice.oneIn(2);
    for (int i = 0; i < (isBare ? 1 : 3); i++) {
      writers.add(schemaOf(type, "Root", i > 0));
    }
  }

  @Override
  public String format() {
    Schema schema = writers.getFirst();
    return "avro: { max_record_memory: %s%s%s }"
        .formatted(
            dice.oneIn(6) ? 1_024 + dice.below(2_000) + "B" : "64MiB",
            isBare ? ", schema: '" + schema + "'" : "",
            dice.oneIn(2) ? ", reader_schema: '" + schema + "'" : "");
  }

  @Override
  public Type.Struct type() {
    return type;
  }

  @Override
  public boolean givesAsText(Type scalar) {
    return false;
  }

  @Override
  public byte[] nextMessage() {
    // The steps accept a schema that lacks a field only after one that has it.
    Schema schema = messages++ == 0 ? writers.getFirst() : dice.pick(writers);
    try {
      return isBare ? value(schema) : container(schema);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An older schema has its fields in another order, may lack some, and has narrower numbers. */
  private Schema schemaOf(Type of, String name, boolean isOlder) {
    return switch (of) {
      case Type.Struct struct -> {
        List<Schema.Field> fields =
            struct.fields().stream()
                .filter(field -> !(isOlder && field.optional() && dice.oneIn(2)))
                .map(field -> fieldOf(field, name + "_" + field.name(), isOlder))
                .toList();
        yield Schema.createRecord(
            name, null, null, false, isOlder ? dice.shuffled(fields) : fields);
      }
      case Type.ListOf(Type element, boolean nullable) ->
          Schema.createArray(orNull(schemaOf(element, name, isOlder), nullable));
      case Type.MapOf(_, Type value, boolean nullable) ->
          Schema.createMap(orNull(schemaOf(value, name, isOlder), nullable));
      case Type.Int(int bits, _) ->
          Schema.create(bits == 32 || isOlder ? Schema.Type.INT : Schema.Type.LONG);
      case Type.Decimal _ -> logical(LogicalTypes.decimal(12, 2), Schema.Type.BYTES);
      case Type.Timestamp _ -> logical(LogicalTypes.timestampMillis(), Schema.Type.LONG);
      case Type.LocalTimestamp _ -> logical(LogicalTypes.localTimestampMillis(), Schema.Type.LONG);
      case Type.Time _ -> logical(LogicalTypes.timeMillis(), Schema.Type.INT);
      case Type.Bytes _ -> Schema.create(Schema.Type.BYTES);
      case Type.Simple.DATE -> logical(LogicalTypes.date(), Schema.Type.INT);
      case Type.Simple.UUID -> logical(LogicalTypes.uuid(), Schema.Type.STRING);
      case Type.Simple.BOOL -> Schema.create(Schema.Type.BOOLEAN);
      case Type.Simple.FLOAT32 -> Schema.create(Schema.Type.FLOAT);
      case Type.Simple.FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
      case Type.Simple.ANY -> union(name);
      case Type.Simple _ when name.endsWith("status") || name.endsWith("kind") ->
          Schema.createEnum(name, null, null, List.of("a", "ab", "Web"));
      case Type.Simple _ -> Schema.create(Schema.Type.STRING);
    };
  }

  private Schema.Field fieldOf(Field field, String name, boolean isOlder) {
    Schema schema = orNull(schemaOf(field.type(), name, isOlder), field.nullable());
    Object fallback =
        switch (schema.getLogicalType() == null ? schema.getType() : Schema.Type.NULL) {
          case INT, LONG -> 7;
          case STRING, ENUM -> "ab";
          case ARRAY -> List.of();
          default -> null;
        };
    return fallback == null && field.optional()
        ? new Schema.Field(field.name(), orNull(schema, true), null, JsonProperties.NULL_VALUE)
        : new Schema.Field(field.name(), schema, null, fallback);
  }

  /** The branches depend only on the name, so that all writers agree. One record is recursive. */
  private Schema union(String name) {
    Schema link = Schema.createRecord(name + "Link", null, null, false);
    link.setFields(List.of(new Schema.Field("id", orNull(link, true))));
    Stream<Schema> others =
        Stream.of(
                Type.INT64,
                Type.TEXT,
                Type.FLOAT64,
                Type.BOOL,
                Type.DATE,
                new Type.ListOf(Type.INT64, false),
                Type.Struct.of(Field.of("id", Type.INT64)))
            .map(branch -> schemaOf(branch, name + "Branch", false));
    List<Schema> all = Stream.concat(others, Stream.of(link)).toList();
    return Schema.createUnion(new Dice(name.hashCode()).some(2, 4, all));
  }

  private static Schema orNull(Schema schema, boolean isNullable) {
    if (!isNullable || schema.isNullable()) {
      return schema;
    }
    List<Schema> branches = new ArrayList<>(schema.isUnion() ? schema.getTypes() : List.of(schema));
    branches.addFirst(Schema.create(Schema.Type.NULL));
    return Schema.createUnion(branches);
  }

  private static Schema logical(LogicalType logical, Schema.Type underlying) {
    return logical.addToSchema(Schema.create(underlying));
  }

  private byte[] container(Schema schema) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var file = new DataFileWriter<>(new GenericDatumWriter<>())) {
      file.create(schema, bytes, new byte[16]);
      for (int left = dice.pick(1, 1, 2, 4); left > 0; left--) {
        file.appendEncoded(ByteBuffer.wrap(value(schema)));
      }
    }
    return bytes.toByteArray();
  }

  private byte[] value(Schema schema) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    write(schema, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return RandomInput.damage(dice, bytes.toByteArray());
  }

  private void write(Schema schema, Encoder out) throws IOException {
    boolean isLogical = schema.getLogicalType() != null;
    switch (schema.getType()) {
      case NULL, FIXED -> {}
      case BOOLEAN -> out.writeBoolean(dice.oneIn(2));
      case INT -> out.writeLong((Long) records.scalar(Type.INT32));
      case LONG -> out.writeLong((Long) records.scalar(Type.INT64));
      case FLOAT -> out.writeFloat(((Double) records.scalar(Type.FLOAT32)).floatValue());
      case DOUBLE -> out.writeDouble((Double) records.scalar(Type.FLOAT64));
      case STRING -> out.writeString(records.scalar(isLogical ? Type.UUID : Type.TEXT).toString());
      case BYTES ->
          out.writeBytes(
              isLogical
                  ? ((BigDecimal) records.scalar(Type.Decimal.UNBOUNDED))
                      .unscaledValue()
                      .toByteArray()
                  : records.scalar(Type.TEXT).toString().getBytes(UTF_8));
      case ENUM -> out.writeEnum(dice.below(schema.getEnumSymbols().size()));
      case UNION -> {
        int branches = schema.getTypes().size();
        int branch = dice.oneIn(2) ? branches - 1 : dice.below(branches);
        out.writeIndex(branch);
        write(schema.getTypes().get(branch), out);
      }
      case RECORD -> {
        for (Schema.Field field : schema.getFields()) {
          write(field.schema(), out);
        }
      }
      case ARRAY, MAP -> {
        boolean isMap = schema.getType() == Schema.Type.MAP;
        // An empty block is the last.
        for (List<String> keys = records.keys(); !keys.isEmpty(); ) {
          out.writeLong(keys.size());
          for (String key : keys) {
            if (isMap) {
              out.writeString(key);
            }
            write(isMap ? schema.getValueType() : schema.getElementType(), out);
          }
          keys = dice.oneIn(5) ? List.of("last") : List.of();
        }
        out.writeLong(0);
      }
    }
  }
}
