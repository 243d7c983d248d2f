package dev.weir.csv;

import static dev.weir.csv.Tables.read;
import static dev.weir.csv.Tables.settings;
import static dev.weir.csv.Tables.write;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Seeded random tables, through Weir both ways and against FastCSV. */
@Tag("exact-values")
final class RoundTripTest {
  private static final int TABLES = 200;
  private static final List<String> PIECES =
      List.of(
          "a", "word", "1", ",", ";", "\t", "|", "\"", "\"\"", "\n", "\r", "\r\n", " ", "é", "😀",
          "=", "#", "\uFEFF");

  private final Random random = new Random(2);

  private List<String> pieces = PIECES;

  private String text() {
    return String.join(
        "", random.ints(random.nextInt(6), 0, pieces.size()).mapToObj(pieces::get).toList());
  }

  private List<Row> table(int width, boolean hasNulls) {
    FieldNames names = FieldNames.of(List.of("a", "b", "c", "d").subList(0, width));
    return Stream.generate(
            () ->
                Row.wrap(
                    names,
                    Stream.generate(() -> hasNulls && random.nextInt(5) == 0 ? null : text())
                        .limit(width)
                        .toArray()))
        .limit(1 + random.nextInt(30))
        .toList();
  }

  private char delimiter() {
    return Delimiters.COMMON.charAt(random.nextInt(Delimiters.COMMON.length()));
  }

  private static List<String> cellsOf(Row row) {
    return row.values().stream().map(String.class::cast).toList();
  }

  @Test
  void textsAndNullsComeBackAsTheyWere() {
    for (int i = 0; i < TABLES; i++) {
      List<Row> rows = table(1 + random.nextInt(4), true);
      String file =
          write(rows, settings().delimiter(String.valueOf(delimiter())).escapeFormulas(false));
      assertThat(read(file, settings().keepEmptyRows(true))).as(file).isEqualTo(rows);
    }
  }

  @Test
  void fastCsvReadsWhatIsWritten() {
    // FastCSV 4.1 misses the line feed after a quoted cell that holds a carriage return.
    pieces = PIECES.stream().filter(piece -> !piece.contains("\r")).toList();
    for (int i = 0; i < TABLES; i++) {
      List<Row> rows = table(1 + random.nextInt(4), false);
      char delimiter = delimiter();
      String file =
          write(rows, settings().delimiter(String.valueOf(delimiter)).escapeFormulas(false));
      assertThat(
              de.siegmar.fastcsv.reader.CsvReader.builder()
                  .fieldSeparator(delimiter)
                  .ofCsvRecord(file)
                  .stream()
                  .skip(1)
                  .map(CsvRecord::getFields))
          .isEqualTo(rows.stream().map(RoundTripTest::cellsOf).toList());
    }
  }

  @Test
  void whatFastCsvWritesIsRead() throws IOException {
    for (int i = 0; i < TABLES; i++) {
      List<Row> rows = table(2 + random.nextInt(3), false);
      StringWriter file = new StringWriter();
      try (var writer =
          de.siegmar.fastcsv.writer.CsvWriter.builder()
              .fieldSeparator(delimiter())
              .quoteStrategy(de.siegmar.fastcsv.writer.QuoteStrategies.EMPTY)
              .lineDelimiter(
                  List.of(LineDelimiter.LF, LineDelimiter.CRLF, LineDelimiter.CR).get(i % 3))
              .build(file)) {
        writer.writeRecord(rows.getFirst().names().asList());
        rows.forEach(row -> writer.writeRecord(cellsOf(row)));
      }
      assertThat(read(file.toString(), settings().trim(false).keepEmptyRows(true)))
          .as(file.toString())
          .isEqualTo(rows);
    }
  }

  @Test
  void typedValuesComeBackAsTheyWere() {
    Map<String, Type> types =
        Map.of(
            "i",
            Type.INT64,
            "d",
            Type.Decimal.UNBOUNDED,
            "f",
            Type.FLOAT64,
            "day",
            Type.DATE,
            "at",
            new Type.Timestamp(9),
            "local",
            new Type.LocalTimestamp(9),
            "took",
            Type.DURATION,
            "b",
            Type.BOOL);
    List<Row> rows = Stream.generate(this::typedRow).limit(2_000).toList();
    assertThat(read(write(rows, settings()), settings().types(types))).isEqualTo(rows);
  }

  @Test
  void bytesAreBase64() {
    byte[] bytes = {-5, 0, -1};
    Row row =
        (Row)
            read(
                    write(List.of(Row.of("v", bytes)), settings()),
                    settings().types(Map.of("v", Type.BYTES)))
                .getFirst();
    assertThat(row.get("v")).isEqualTo(bytes);
  }

  private Row typedRow() {
    Instant at =
        Instant.ofEpochSecond(
            random.nextInt(), random.nextBoolean() ? 0 : random.nextInt(1_000_000_000));
    return Row.of(
        "i", random.nextLong() >> random.nextInt(64),
        "d", BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(25)),
        "f", Double.longBitsToDouble(random.nextLong()),
        "day", LocalDate.ofInstant(at, ZoneOffset.UTC),
        "at", at,
        "local", LocalDateTime.ofInstant(at, ZoneOffset.UTC),
        "took", Duration.ofMillis(random.nextInt()),
        "b", random.nextBoolean());
  }
}
