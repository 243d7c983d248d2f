package dev.weir.avro;

import static dev.weir.testservers.ApacheAvro.comparable;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.Format;
import dev.weir.api.type.Row;
import dev.weir.fuzz.FormatDriver;
import dev.weir.fuzz.Inputs;
import dev.weir.fuzz.Oracle;
import dev.weir.testservers.ApacheAvro;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;

/**
 * Fuzzes Avro messages, schemas and containers. Apache's reader must give the same value for
 * whatever Weir decodes.
 */
public final class AvroTargets {
  private static final int HEADER_BYTES = 5;
  private static final List<Schema> REGISTERED = registered();
  private static final FormatDriver<?> MESSAGES = confluent();

  private AvroTargets() {}

  /** A message in Confluent's framing. All inputs share one reader, so that its caches fill. */
  public static void message(byte[] input, Oracle oracle) throws IOException {
    Row row = MESSAGES.message(input, oracle).getFirst();
    if (row != null) {
      Schema schema = REGISTERED.get(ByteBuffer.wrap(input).getInt(1));
      byte[] value = Arrays.copyOfRange(input, HEADER_BYTES, input.length);
      requireSame(row, byApache(schema, value));
    }
  }

  /** A line with the writer's schema, one with the reader's or none, and then a value. */
  public static void schemas(byte[] input, Oracle oracle) throws IOException {
    String[] lines = Inputs.lines(input, 3);
    AvroSettings.Builder settings = AvroSettings.builder().schema(lines[0]);
    if (!lines[1].isEmpty()) {
      settings.readerSchema(lines[1]);
    }
    FormatDriver<?> driver =
        oracle.attempt(
            () -> FormatDriver.of(Avro.of(settings.build(), Row.class).format()),
            Oracle.CONFIGURATION,
            Oracle.SCHEMA);
    byte[] value = Inputs.after(input, 2);
    Row row = driver == null ? null : driver.message(value, oracle).getFirst();
    if (row != null && lines[1].isEmpty()) {
      requireSame(row, byApache(Schemas.newParser().parse(lines[0]), value));
    }
  }

  public static void container(byte[] input, Oracle oracle) throws IOException {
    Format format = Avro.containers(Row.class).format();
    FormatDriver<?> driver = FormatDriver.of(format);
    driver.stream(format.framing(), input, oracle);
    List<Row> rows = driver.message(input, new Oracle());
    if (!rows.contains(null)) {
      try (DataFileStream<Object> apache = ApacheAvro.openContainer(input)) {
        rows.forEach(row -> requireSame(row, apache.next()));
      }
    }
  }

  private static Object byApache(Schema schema, byte[] value) throws IOException {
    return ApacheAvro.read(schema, schema, value);
  }

  private static void requireSame(Row row, Object byApache) {
    Oracle.requireSame(withoutTypeNames(comparable(row)), withoutTypeNames(comparable(byApache)));
  }

  /**
   * Removes the field in which Weir names a union's record type. Apache's record has its schema
   * instead.
   */
  private static Object withoutTypeNames(Object value) {
    if (value instanceof Map<?, ?> map) {
      List.copyOf(map.keySet()).stream()
          .filter(key -> key.toString().matches("_+type"))
          .forEach(map::remove);
      map.values().forEach(AvroTargets::withoutTypeNames);
    } else if (value instanceof List<?> list) {
      list.forEach(AvroTargets::withoutTypeNames);
    }
    return value;
  }

  /** A schema's id is its line in the file, from 0. */
  private static List<Schema> registered() {
    try (InputStream in = AvroTargets.class.getResourceAsStream("/registry.jsonl")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(json -> Schemas.newParser().parse(json))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static FormatDriver<?> confluent() {
    AvroSettings settings = AvroSettings.builder().registry("http://127.0.0.1").build();
    Registry inMemory =
        new Registry(settings) {
          @Override
          Optional<Registry.Entry> find(Registry.Query query) {
            int id = ((SchemaId.Numeric) query.id()).id();
            return id < 0 || id >= REGISTERED.size()
                ? Optional.empty()
                : Optional.of(new Registry.Entry(query.id(), REGISTERED.get(id), ""));
          }
        };
    return new FormatDriver<>(
        new ConfluentReader(inMemory, new InputSchemas(settings), List.of(), System::nanoTime));
  }
}
