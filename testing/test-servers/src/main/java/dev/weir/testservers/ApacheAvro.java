package dev.weir.testservers;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.util.TimePeriod;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Apache's Avro reader, with all logical types, against which tests compare Weir's. */
public final class ApacheAvro {
  private static final GenericData DATA = new GenericData().setFastReaderEnabled(false);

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
        .forEach(DATA::addLogicalTypeConversion);
  }

  private ApacheAvro() {}

  public static Object read(Schema writer, Schema reader, byte[] value) throws IOException {
    // From an array, Avro checks counts against the reader's item size, and refuses valid data.
    InputStream stream = new BufferedInputStream(new ByteArrayInputStream(value));
    return new GenericDatumReader<>(writer, reader, DATA)
        .read(null, DecoderFactory.get().directBinaryDecoder(stream, null));
  }

  public static DataFileStream<Object> openContainer(byte[] file) throws IOException {
    return new DataFileStream<>(
        new ByteArrayInputStream(file), new GenericDatumReader<>(null, null, DATA));
  }

  /** Converts a value of either reader to a form in which equal values are {@code equals}. */
  public static @Nullable Object comparable(@Nullable Object value) {
    Map<@Nullable Object, @Nullable Object> entries = new HashMap<>();
    return switch (value) {
      case null -> null;
      case Integer number -> Long.valueOf(number.longValue());
      case Utf8 _, GenericData.EnumSymbol _ -> value.toString();
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case GenericFixed fixed -> ByteBuffer.wrap(fixed.bytes());
      case TimePeriod period ->
          Map.of(
              "months", period.getMonths(), "days", period.getDays(), "millis", period.getMillis());
      case List<?> list -> list.stream().map(ApacheAvro::comparable).toList();
      case Map<?, ?> map -> {
        map.forEach((key, item) -> entries.put(comparable(key), comparable(item)));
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
