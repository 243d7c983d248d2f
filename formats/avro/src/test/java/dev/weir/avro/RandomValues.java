package dev.weir.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Makes random valid payloads with Apache Avro's own writer. */
final class RandomValues {
  private static final int[] CHARACTERS = {'a', 'b', 0, 0xE9, 0x4E2D, 0xFFFD, 0x1F600};

  private final Random random;
  private int budget;

  RandomValues(Random random) {
    this.random = random;
  }

  /** Half of the payloads have their arrays and maps in blocks with negative counts. */
  byte[] payload(Schema schema) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    EncoderFactory factory = new EncoderFactory().configureBlockSize(64);
    Encoder encoder =
        random.nextBoolean()
            ? factory.binaryEncoder(bytes, null)
            : factory.blockingBinaryEncoder(bytes, null);
    budget = 100;
    new GenericDatumWriter<>(schema).write(value(schema), encoder);
    encoder.flush();
    return bytes.toByteArray();
  }

  private Object value(Schema schema) {
    budget--;
    LogicalType logical = schema.getLogicalType();
    if (logical instanceof LogicalTypes.Decimal type) {
      BigInteger unscaled = integer().remainder(BigInteger.TEN.pow(type.getPrecision()));
      BigDecimal value = new BigDecimal(unscaled, type.getScale());
      return Conversions.convertToRawType(value, schema, type, new Conversions.DecimalConversion());
    }
    return switch (logical == null ? "" : logical.getName()) {
      case "time-millis" -> random.nextInt(86_400_000);
      case "time-micros" -> random.nextLong(86_400_000_000L);
      case "big-decimal" ->
          new Conversions.BigDecimalConversion()
              .toBytes(new BigDecimal(integer(), random.nextInt(-80, 80)), schema, logical);
      case "uuid" ->
          schema.getType() == Schema.Type.STRING
              ? new UUID(random.nextLong(), random.nextLong()).toString()
              : underlying(schema);
      default -> underlying(schema);
    };
  }

  private Object underlying(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> null;
      case BOOLEAN -> random.nextBoolean();
      case INT -> random.nextInt() >> random.nextInt(32);
      case LONG -> random.nextLong() >> random.nextInt(64);
      case FLOAT -> Float.intBitsToFloat(random.nextInt());
      case DOUBLE -> Double.longBitsToDouble(random.nextLong());
      case STRING -> text();
      case BYTES -> ByteBuffer.wrap(text().getBytes(UTF_8));
      case FIXED -> {
        byte[] bytes = new byte[schema.getFixedSize()];
        random.nextBytes(bytes);
        yield new GenericData.Fixed(schema, bytes);
      }
      case ENUM -> new GenericData.EnumSymbol(schema, pick(schema.getEnumSymbols()));
      case UNION -> budget < 0 && schema.isNullable() ? null : value(pick(schema.getTypes()));
      case ARRAY -> Stream.generate(() -> value(schema.getElementType())).limit(count()).toList();
      case MAP -> {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = count(); i > 0; i--) {
          map.put(text(), value(schema.getValueType()));
        }
        yield map;
      }
      case RECORD -> {
        GenericData.Record record = new GenericData.Record(schema);
        schema.getFields().forEach(field -> record.put(field.pos(), value(field.schema())));
        yield record;
      }
    };
  }

  private int count() {
    return budget < 0 ? 0 : random.nextInt(random.nextInt(15) == 0 ? 80 : 4);
  }

  private BigInteger integer() {
    BigInteger magnitude = new BigInteger(random.nextInt(170), random);
    return random.nextBoolean() ? magnitude : magnitude.negate();
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(random.nextInt(5) == 0 ? 40 : 4); i > 0; i--) {
      text.appendCodePoint(CHARACTERS[random.nextInt(CHARACTERS.length)]);
    }
    return text.toString();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
