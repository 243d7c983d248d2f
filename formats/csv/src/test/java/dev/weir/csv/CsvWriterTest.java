package dev.weir.csv;

import static dev.weir.csv.Tables.assertFailure;
import static dev.weir.csv.Tables.read;
import static dev.weir.csv.Tables.settings;
import static dev.weir.csv.Tables.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class CsvWriterTest {
  private static String message(Row row, CsvSettings.Builder settings) {
    OutputBuffer out = new OutputBuffer();
    Csv.writer(settings.build())
        .openMessages("topic", Tables.context(Type.Struct.OPEN))
        .newEncoder(out)
        .encode(row);
    return new String(out.toByteArray(), UTF_8);
  }

  @Test
  void textThatLooksLikeAFormulaStaysText() {
    List<Row> rows =
        Stream.<Object>of("=1+1", "+49 30", "-x", "-1+2", "@a", "\tb", "\rc", "-1.5", -2L)
            .map(value -> Row.of("=v", value))
            .toList();
    assertThat(write(rows, settings()))
        .isEqualTo("'=v\n'=1+1\n'+49 30\n'-x\n'-1+2\n'@a\n\"'\tb\"\n\"'\rc\"\n-1.5\n-2\n");
    assertThat(write(rows.subList(0, 1), settings().escapeFormulas(false))).isEqualTo("=v\n=1+1\n");
  }

  @Test
  void nestedValuesAreJson() {
    Row row =
        Row.of("v", Row.of("a", Arrays.asList(1L, null, "x\"\n", Double.NaN), "b", LocalTime.NOON));
    assertThat(read(write(List.of(row), settings())))
        .containsExactly(Row.of("v", "{\"a\":[1,null,\"x\\\"\\n\",\"NaN\"],\"b\":\"12:00:00\"}"));
  }

  @Test
  void fieldsGoToTheirColumns() {
    assertThat(
            write(
                List.of(Row.of("a", 1L, "b", ""), Row.of("B", 2L, "a", 3L), Row.of("b", 4L)),
                settings()))
        .isEqualTo("a,b\n1,\"\"\n3,2\n,4\n");
    assertThat(write(List.of(Row.of("a", 1L)), settings().columns(List.of("b", "a"))))
        .isEqualTo("b,a\n,1\n");
  }

  @Test
  @Tag("exact-values")
  void whatCannotBeWrittenIsAnError() {
    assertFailure(
        catchThrowable(() -> write(List.of(Row.of("a", 1L), Row.of("a", 1L, "b", 2L)), settings())),
        "record.field.unknown",
        "field: <redacted>",
        "columns");
    assertFailure(
        catchThrowable(() -> write(List.of(Row.of("a", "\uD800")), settings())),
        "record.value.invalid",
        "field: a");
  }

  @Test
  void aKnownRecordTypeGivesTheHeader() {
    Type.Struct type = Type.Struct.of(Field.of("a", Type.TEXT), Field.of("b;c", Type.TEXT));
    assertThat(Csv.writer().openStream(Tables.context(type)).opening())
        .asString(UTF_8)
        .isEqualTo("a,\"b;c\"\n");
  }

  @Test
  void aKnownFieldThatIsNotAmongTheColumnsIsRefusedBeforeAnyRow() {
    RowFormat writer = Csv.writer(settings().columns(List.of("order_id")).build());
    Field id = Field.of("Order ID", Type.TEXT);
    Field name = Field.of("name", Type.TEXT);

    assertFailure(
        catchThrowable(() -> writer.openStream(Tables.context(Type.Struct.of(id, name)))),
        "core.schema.mismatch",
        "setting: columns",
        "field: name");
    assertThat(writer.openStream(Tables.context(Type.Struct.of(id, name.orAbsent()))).opening())
        .asString(UTF_8)
        .isEqualTo("order_id\n");
  }

  @Test
  @Tag("exact-values")
  void keysThatDifferInCaseDoNotShareTheFirstRecordsColumn() {
    OutputBuffer out = new OutputBuffer();
    RowFormat.Encoder encoder = Csv.writer().openStream(Tables.schemaless()).newEncoder(out);
    encoder.encode(Row.of("order_id", 1L, "e", "trade"));
    encoder.encode(Row.of("orderId", 2L));

    assertFailure(
        catchThrowable(() -> encoder.encode(Row.of("order_id", 3L, "E", 1700L))),
        "record.field.unknown",
        "another spelling");
    assertThat(out.toByteArray()).asString(UTF_8).isEqualTo("1,trade\n2,\n");
  }

  @Test
  void settingsSuitASpreadsheetOfAnyCountry() {
    List<Row> rows = List.of(Row.of("a", new BigDecimal("1.50"), "b", "1.50"));
    assertThat(write(rows, settings().delimiter(";").decimalSeparator(",").byteOrderMark(true)))
        .isEqualTo("\uFEFFa;b\n1,50;1.50\n");
    assertThat(write(rows, settings().header(false))).isEqualTo("1.50,1.50\n");
  }

  @Test
  void aMessageHasAHeaderUnlessTheColumnsAreAgreed() {
    Row row = Row.of("a", 1L, "b", "x");
    assertThat(message(row, settings())).isEqualTo("a,b\n1,x");
    assertThat(message(row, settings().columns(List.of("b", "a")))).isEqualTo("x,1");
    assertThat(message(row, settings().columns(List.of("b", "a")).header(true)))
        .isEqualTo("b,a\nx,1");
  }
}
