package dev.weir.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.api.type.Row;
import dev.weir.replay.store.StoredTargets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Inputs that are too large for a fuzzer to generate. Each must be refused with a message that
 * names the limit.
 */
final class LimitsTest {
  private static final String PIPELINE = "source: stdin\nformat: json\n";
  private static final String TREE = record("Tree", "['null', 'Tree']");
  private static final byte[] SYNC = new byte[16];

  static Stream<Arguments> pastALimit() throws IOException {
    String decimal = "{'type': 'bytes', 'logicalType': 'decimal', 'precision': 99999, 'scale': %d}";
    String big = record("R", "{'type': 'bytes', 'logicalType': 'big-decimal'}");
    String longBytes = "\u00F0\u007F" + "\1".repeat(8_184);
    return Stream.of(
        past(Target.JSON, "50,000 characters", "0\n{\"" + "k".repeat(50_001) + "\":1}"),
        past(Target.JSON, "1,000 digits", "0\n{\"a\":" + "1".repeat(1_001) + "}"),
        past(Target.JSON, "10,000 places", "0\n{\"a\":1e10001}"),
        past(Target.JSON, "max_depth", "0\n{\"a\":" + "[".repeat(100_000)),
        past(Target.CSV, "16384 columns", "0\n" + "a,".repeat(16_384) + "a\n1"),
        past(Target.CSV, "1000 characters", "1\na,b,c,d\n1," + "1".repeat(1_001) + ",1,t"),
        past(Target.CASTS, "1000 characters", "decimal\n\n" + "1".repeat(1_001)),
        past(Target.CASTS, "1000 digits", "decimal\n\n1e999999999"),
        past(Target.AVRO_SCHEMAS, "50000 types", doubling(30)),
        past(Target.AVRO_SCHEMAS, "200 levels", nested(201)),
        past(Target.AVRO_SCHEMAS, "not an Avro schema", nested(100_000)),
        past(Target.AVRO_SCHEMAS, "200 levels", TREE + "\n\n" + "\2".repeat(100_000)),
        past(
            Target.AVRO_SCHEMAS,
            "500 deep",
            TREE + "\n" + record("Tree") + "\n" + "\2".repeat(100_000)),
        past(Target.AVRO_SCHEMAS, "4096 bytes", big + "\n\n" + longBytes),
        past(
            Target.AVRO_SCHEMAS,
            "4,096 bytes",
            record("R", decimal.formatted(0)) + "\n\n" + longBytes),
        past(Target.AVRO_SCHEMAS, "10,000", record("R", decimal.formatted(10_001)) + "\n\n\2\1"),
        arguments(Target.AVRO_CONTAINERS, "64 MiB", container(TREE, deflatedZeros(65))),
        arguments(Target.AVRO_CONTAINERS, "8 MiB", container(" ".repeat(8 << 20), SYNC)),
        past(Target.AVRO_SCHEMAS, "1,000 levels", chain(300)),
        arguments(Target.AVRO_CONTAINERS, "1,000 levels", container(chain(2_000), SYNC)),
        past(Target.POSTGRES_VALUES, "500 levels", "json -1 0 value a\n" + "[".repeat(100_000)),
        past(Target.POSTGRES_VALUES, "10,000 places", "json -1 0 value a\n1e999999999"),
        past(Target.CLICKHOUSE_TYPES, "100 levels", "Array(".repeat(100_000) + ")".repeat(100_000)),
        past(Target.WIRE, "256 characters", "\10\1\22\u0081\2" + "t".repeat(257)),
        past(Target.PIPELINE_FILES, "1 MiB", PIPELINE + "sink: " + "${LONG}".repeat(11)),
        past(
            Target.PIPELINE_FILES,
            "1,000 steps",
            PIPELINE + "sink: stdout\nsteps:\n" + "- drop: a\n".repeat(1_001)),
        past(
            Target.PIPELINE_FILES,
            "1,000 sinks",
            PIPELINE + "sinks:\n" + each(1_001, i -> " s" + i + ": stdout", "\n")));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("pastALimit")
  void inputPastALimitIsRefusedByName(Target target, String limit, byte[] input)
      throws IOException {
    assertThat(target.run(input))
        .first(InstanceOfAssertFactories.THROWABLE)
        .hasMessageContaining(limit);
  }

  @Test
  @Tag("no-silent-drop")
  void errorRecordOpensThoughItsValueIsPastTheLimitsOfJsonInput() {
    Map<Object, Object> keys = new LinkedHashMap<>(Map.of(1L, "number"));
    keys.put("1", "text");
    BigDecimal longest = new BigDecimal("9".repeat(2_000) + "e16383");
    String name = "k".repeat(60_000);

    assertThat(StoredTargets.writeAndRead(Row.of(name, longest, "keys", keys)))
        .isEqualTo(Row.of(name, longest, "keys", Row.of("1", "number", "1_2", "text")));
  }

  private static Arguments past(Target target, String limit, String input) {
    return arguments(target, limit, input.getBytes(ISO_8859_1));
  }

  private static String record(String name, String... types) {
    String fields =
        each(types.length, i -> "{'name': 'f" + i + "', 'type': " + types[i] + "}", ",");
    return ("{'type': 'record', 'name': '" + name + "', 'fields': [" + fields + "]}")
        .replace('\'', '"');
  }

  private static String doubling(int level) {
    return record(
        "R" + level,
        level == 0 ? "'int'" : doubling(level - 1),
        level == 0 ? "'int'" : "'R" + (level - 1) + "'");
  }

  private static String nested(int levels) {
    return record("R", "{'type': 'array', 'items': ".repeat(levels) + "'int'" + "}".repeat(levels));
  }

  /** Each record refers to the next, so the schema is deep though its text is flat. */
  private static String chain(int length) {
    return "["
        + each(
            length,
            i -> record("R" + i, i + 1 < length ? "['null', 'R" + (i + 1) + "']" : "'null'"),
            ",")
        + "]";
  }

  private static String each(int count, IntFunction<String> text, String separator) {
    return IntStream.range(0, count).mapToObj(text).collect(joining(separator));
  }

  private static byte[] deflatedZeros(int mebibytes) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
        OutputStream out = new DeflaterOutputStream(bytes, deflater)) {
      out.write(new byte[mebibytes << 20]);
    }
    return bytes.toByteArray();
  }

  private static byte[] container(String schema, byte[] block) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    out.writeFixed(DataFileConstants.MAGIC);
    out.writeLong(2);
    for (String text : List.of("avro.schema", schema, "avro.codec", "deflate")) {
      out.writeString(text);
    }
    out.writeLong(0);
    out.writeFixed(SYNC);
    out.writeLong(1);
    out.writeBytes(block);
    out.writeFixed(SYNC);
    return bytes.toByteArray();
  }
}
