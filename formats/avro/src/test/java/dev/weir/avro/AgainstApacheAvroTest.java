package dev.weir.avro;

import static dev.weir.avro.Reading.failure;
import static dev.weir.avro.Reading.payload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.avro.RandomSchemas.Pair;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.apache.avro.AvroTypeException;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.util.TimePeriod;
import org.apache.avro.util.Utf8;

@PropertyDefaults(shrinking = ShrinkingMode.OFF)
final class AgainstApacheAvroTest {
  private static final GenericData ORACLE = new GenericData().setFastReaderEnabled(false);

  static {
    List.of(
            new Conversions.DecimalConversion(),
            new Conversions.BigDecimalConversion(),
            new Conversions.UUIDConversion(),
            new Conversions.DurationConversion(),
            new TimeConversions.DateConversion(),
            new TimeConversions.TimeMillisConversion(),
            new TimeConversions.TimeMicrosConversion(),
            new TimeConversions.TimestampMillisConversion(),
            new TimeConversions.TimestampMicrosConversion(),
            new TimeConversions.TimestampNanosConversion(),
            new TimeConversions.LocalTimestampMillisConversion(),
            new TimeConversions.LocalTimestampMicrosConversion(),
            new TimeConversions.LocalTimestampNanosConversion())
        .forEach(ORACLE::addLogicalTypeConversion);
  }

  @Property(seed = "1", tries = 400)
  @Tag("exact-values")
  void readsWhatApacheAvroReads(@ForAll Random random) throws IOException {
    String writer = new RandomSchemas(random).record(0).writer();
    assertAgreement(Reading.of(writer), Pair.same(writer), random);
  }

  @Property(seed = "2", tries = 600)
  @Tag("exact-values")
  void resolvesAsApacheAvroDoes(@ForAll Random random) throws IOException {
    Pair schemas = new RandomSchemas(random).record(0);
    assertAgreement(Reading.of(schemas.writer(), schemas.reader()), schemas, random);
  }

  @Property(seed = "3", tries = 150)
  void aPayloadCutAtAnyByteIsARecordError(@ForAll Random random) throws IOException {
    Pair schemas = new RandomSchemas(random).record(0);
    Reading<Row> reading = Reading.of(schemas.writer(), schemas.reader());
    byte[] whole = new RandomValues(random).payload(parse(schemas.writer()));
    for (int length = 0; length < whole.length; length++) {
      Payload cut = payload("topic", Arrays.copyOf(whole, length), 32 * (length % 2), 0);
      failure(Errors.DECODE_FAILED, () -> reading.decode(cut));
    }
  }

  @Property(seed = "4", tries = 300)
  void corruptionGivesAValueOrARecordErrorWhateverFollowsThePayload(@ForAll Random random)
      throws IOException {
    Pair schemas = new RandomSchemas(random).record(0);
    Reading<Row> reading = Reading.of(schemas.writer(), schemas.reader());
    byte[] whole = new RandomValues(random).payload(parse(schemas.writer()));
    for (int round = 0; round < 40 && whole.length > 0; round++) {
      byte[] corrupt = whole.clone();
      int start = random.nextInt(whole.length);
      int end = Math.min(whole.length, start + 1 + random.nextInt(1 + round % 10));
      Arrays.fill(corrupt, start, end, (byte) random.nextInt());
      assertThat(outcome(reading, payload("topic", corrupt, 32, random.nextInt())))
          .isEqualTo(outcome(reading, payload("topic", corrupt)));
    }
  }

  private static void assertAgreement(Reading<Row> reading, Pair schemas, Random random)
      throws IOException {
    Schema writer = parse(schemas.writer());
    GenericDatumReader<Object> oracle =
        new GenericDatumReader<>(writer, parse(schemas.reader()), ORACLE);
    for (int i = 0; i < 10; i++) {
      byte[] bytes = new RandomValues(random).payload(writer);
      // From an array, Avro checks counts against the reader's item size, and refuses valid data.
      InputStream stream = new BufferedInputStream(new ByteArrayInputStream(bytes));
      Object expected;
      try {
        expected =
            comparable(oracle.read(null, DecoderFactory.get().directBinaryDecoder(stream, null)));
      } catch (AvroTypeException noSuchBranchOrSymbol) {
        expected = Errors.DECODE_FAILED.code();
      }
      assertThat(outcome(reading, payload("topic", bytes))).as("%s", schemas).isEqualTo(expected);
    }
  }

  private static Object outcome(Reading<Row> reading, Payload payload) {
    try {
      return comparable(reading.decode(payload));
    } catch (WeirException e) {
      assertThat(e.failureClass()).as(e.getMessage()).isEqualTo(FailureClass.RECORD);
      return e.code();
    }
  }

  private static Schema parse(String schema) {
    return new Schema.Parser().parse(Reading.json(schema));
  }

  /** Takes away the differences in how the two libraries hold the same value. */
  private static Object comparable(Object value) {
    Map<String, Object> entries = new HashMap<>();
    return switch (value) {
      case null -> null;
      case Integer number -> Long.valueOf(number.longValue());
      case Utf8 _, GenericData.EnumSymbol _ -> value.toString();
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case GenericFixed fixed -> ByteBuffer.wrap(fixed.bytes());
      case TimePeriod period ->
          Map.of(
              "months", period.getMonths(), "days", period.getDays(), "millis", period.getMillis());
      case List<?> list -> list.stream().map(AgainstApacheAvroTest::comparable).toList();
      case Map<?, ?> map -> {
        map.forEach((key, item) -> entries.put(key.toString(), comparable(item)));
        yield entries;
      }
      case GenericRecord record -> {
        for (Schema.Field field : record.getSchema().getFields()) {
          entries.put(field.name(), comparable(record.get(field.pos())));
        }
        yield entries;
      }
      default -> value;
    };
  }
}
