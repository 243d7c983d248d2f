package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.sink.TruncatableBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writes as a fused pipeline and the general path do: texts as bytes or strings, in any order. */
final class TruncationTest {
  private static final NativeTable TABLE =
      NativeTable.of(
          new TableDefinition(
              List.of(
                  new TableDefinition.Entry("text", "Nullable(String)", false),
                  new TableDefinition.Entry("word", "LowCardinality(Nullable(String))", false),
                  new TableDefinition.Entry("words", "Array(LowCardinality(String))", false),
                  new TableDefinition.Entry("map", "Map(String, String)", false),
                  new TableDefinition.Entry("code", "FixedString(12)", false),
                  new TableDefinition.Entry("json", "JSON", false),
                  new TableDefinition.Entry("small", "Nullable(Int16)", false),
                  new TableDefinition.Entry("large", "Int64", false)),
              "MergeTree",
              ""),
          Type.Struct.OPEN,
          ClickHouseSettings.builder().url("http://127.0.0.1").table("t").build(),
          null);

  private final Random random = new Random(1);
  private final TruncatableBuilder<NativeBlock> builder =
      (TruncatableBuilder<NativeBlock>) TABLE.newBuilder(TABLE.struct());

  @ParameterizedTest
  @CsvSource({"5, 20, 100", "600, 300, 5", "10000000, 12000, 2"})
  void blocksHoldExactlyTheRowsThatWereKept(int distinctTexts, int payloads, int blocks) {
    for (int i = 0; i < blocks; i++) {
      List<Row> kept = new ArrayList<>();
      for (int payload = 0; payload < payloads; payload++) {
        List<Row> rows = Stream.generate(() -> row(distinctTexts)).limit(payload % 5).toList();
        rows.forEach(this::add);
        if (!rows.isEmpty() && random.nextInt(20) == 0) {
          rows = Stream.concat(rows.stream(), addSiblings(rows.getLast())).toList();
        }
        if (random.nextInt(8) == 0) {
          writeFields(row(distinctTexts), random.nextInt(9));
          builder.truncate(kept.size());
        } else {
          kept.addAll(rows);
        }
      }
      NativeBlock block = builder.seal();

      assertThat(IntStream.range(0, block.rowCount()).mapToObj(block::row).toList())
          .isEqualTo(kept);
      block.release();
    }
  }

  private Row row(int distinctTexts) {
    List<String> texts = Stream.generate(() -> text(distinctTexts)).limit(8).toList();
    return Row.of(
            "text",
            random.nextInt(5) == 0 ? null : texts.get(0),
            "word",
            random.nextInt(5) == 0 ? null : texts.get(1),
            "words",
            texts.subList(2, 2 + random.nextInt(6)),
            "map",
            random.nextBoolean() ? Map.of() : Map.of(texts.get(6), texts.get(7)),
            "code",
            "é".repeat(random.nextInt(7)),
            "json",
            "{\"a\":" + random.nextInt(1000) + "}",
            "small",
            random.nextInt(5) == 0 ? null : (Long) random.nextLong(-300, 300),
            "large",
            random.nextLong())
        .without(
            List.of("text", "word", "words", "map", "json", "small", "none")
                .get(random.nextInt(7)));
  }

  /** Texts of many lengths, some of which differ only in a zero byte at the end. */
  private String text(int distinctTexts) {
    int number = random.nextInt(distinctTexts);
    String digits =
        number < 3 ? "" : "é".repeat(number / 3 % 13 * (number % 97 == 0 ? 9 : 1)) + number / 3;
    return digits + "\0".repeat(number % 3);
  }

  private void add(Row row) {
    writeFields(row, TABLE.struct().fields().size());
    builder.endRow();
  }

  /** Adds copies of the last row, as a fan-out does with the fields of a parent. */
  private Stream<Row> addSiblings(Row last) {
    int times = 1 + random.nextInt(random.nextBoolean() ? 3 : 300);
    List<Integer> repeated = List.of(1, 6, 7);
    for (int i = 0; i < times; i++) {
      writeFields(last, IntStream.range(0, 8).filter(field -> !repeated.contains(field)));
      builder.endRow();
    }
    repeated.forEach(field -> builder.repeater(field).accept(times));
    return Stream.generate(() -> last).limit(times);
  }

  private void writeFields(Row row, int count) {
    writeFields(row, IntStream.range(0, count));
  }

  private void writeFields(Row row, IntStream fields) {
    List<? extends Write> writers = ((Write.Fields) builder.writer()).fields();
    for (int i : fields.toArray()) {
      Field field = TABLE.struct().fields().get(i);
      Write.OrAbsent writer = (Write.OrAbsent) writers.get(i);
      if (row.containsKey(field.name())) {
        writer.markPresent();
        write(writer.value(), row.get(field.name()));
      } else {
        writer.writeAbsent();
      }
    }
  }

  private void write(Write writer, Object value) {
    switch (writer) {
      case Write.OrNull nullable when value == null -> nullable.writeNull();
      case Write.OrNull nullable -> {
        nullable.markPresent();
        write(nullable.value(), value);
      }
      case Write.Elements list -> {
        ((List<?>) value).forEach(element -> write(list.element(), element));
        list.end(((List<?>) value).size());
      }
      case Write.Entries map -> {
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          write(map.key(), entry.getKey());
          write(map.value(), entry.getValue());
        }
        map.end(((Map<?, ?>) value).size());
      }
      case Write.OfLong number -> number.write((Long) value);
      case Write.OfText text when random.nextBoolean() ->
          writeAmongOtherBytes(text, (String) value);
      default -> ((Write.OfObject) writer).write(value);
    }
  }

  private void writeAmongOtherBytes(Write.OfText writer, String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    int start = random.nextInt(10);
    byte[] payload = new byte[start + utf8.length + random.nextInt(40)];
    random.nextBytes(payload);
    System.arraycopy(utf8, 0, payload, start, utf8.length);
    writer.write(payload, start, utf8.length);
    Arrays.fill(payload, (byte) 0);
  }
}
