package dev.weir.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Decoder;
import dev.weir.binding.Shape;
import dev.weir.testkit.TestContext;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Drives a format as a worker does. Schemas are written with ' for ". */
final class AvroDriver<T> implements AutoCloseable {
  final FormatReader<AvroCursor> reader;
  private final Class<T> type;
  private final String topic;
  private final IdentityHashMap<InputSchema<AvroCursor>, Decoder<AvroCursor, T>> decoders =
      new IdentityHashMap<>();

  record Message(Lane lane, ByteBuffer value, long offset) implements Payload {}

  @SuppressWarnings("unchecked")
  AvroDriver(Decoding<T> decoding, String... topics) {
    TestContext context = new TestContext(Path.of("unused"));
    this.reader = (FormatReader<AvroCursor>) decoding.format().open(List.of(topics), context);
    this.type = decoding.type();
    this.topic = topics.length == 0 ? "topic" : topics[0];
  }

  static AvroDriver<Row> of(String writer) {
    return new AvroDriver<>(Avro.fixed(json(writer), Row.class));
  }

  static AvroDriver<Row> of(String writer, String reader) {
    AvroSettings.Builder settings = AvroSettings.builder().schema(json(writer));
    return new AvroDriver<>(Avro.of(settings.readerSchema(json(reader)).build(), Row.class));
  }

  static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  /** A record named R with these fields. */
  static String record(String... fields) {
    return json("{'type':'record','name':'R','fields':[" + String.join(",", fields) + "]}");
  }

  /** A record whose one field, v, has this type. */
  static String holding(String type) {
    return record("{'name':'v','type':" + type + "}");
  }

  static WeirException failure(ErrorDescriptor expected, ThrowingCallable action) {
    WeirException failure = catchThrowableOfType(WeirException.class, action);
    assertThat(failure).as("a failure with the code %s", expected.code()).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(expected.code());
    return failure;
  }

  /** The bytes as a slice of a larger array, whose other bytes are all {@code filler}. */
  static Payload payload(String topic, byte[] bytes, int bytesAfter, int filler) {
    byte[] array = new byte[7 + bytes.length + bytesAfter];
    Arrays.fill(array, (byte) filler);
    System.arraycopy(bytes, 0, array, 7, bytes.length);
    ByteBuffer value = ByteBuffer.wrap(array).slice(3, array.length - 3);
    return new Message(new Lane(topic, "0"), value.limit(4 + bytes.length).position(4), 0);
  }

  /** The bytes at the very end of their array, so that any load past them throws. */
  static Payload payload(String topic, byte[] bytes) {
    return payload(topic, bytes, 0, 0xFF);
  }

  T decode(Wire wire) {
    return decode(payload(topic, wire.toBytes()));
  }

  T decode(Payload payload) {
    InputSchema<AvroCursor> schema = begin(payload);
    T value =
        decoders
            .computeIfAbsent(schema, _ -> Binder.decoder(schema.root(), Shape.of(type)))
            .decode(reader.cursor());
    reader.end();
    return value;
  }

  /** Offers the payload until its schema is there. */
  InputSchema<AvroCursor> begin(Payload payload) {
    InputSchema<AvroCursor> known = reader.begin(payload);
    return known != null
        ? known
        : await()
            .pollInSameThread()
            .pollInterval(Duration.ofMillis(2))
            .atMost(Duration.ofMinutes(1))
            .until(() -> reader.begin(payload), Objects::nonNull);
  }

  @Override
  public void close() {
    reader.close();
  }
}
