package dev.weir.csv;

import static dev.weir.csv.Tables.assertFailure;
import static dev.weir.csv.Tables.read;
import static dev.weir.csv.Tables.settings;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people save them. */
final class SavedFilesTest {
  private static final String CLEAN = "order_id,name,price\n1,Zoë,2.50\n2,Al,\n";
  private static final List<Object> TEXTS =
      List.of(
          Row.of("order_id", "1", "name", "Zoë", "price", "2.50"),
          Row.of("order_id", "2", "name", "Al", "price", null));

  record Order(long orderId, String name) {}

  static List<String> layouts() {
    return List.of(
        CLEAN,
        CLEAN.strip(),
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('\n', '\r'),
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        "sep=:\n" + CLEAN.replace(',', ':'),
        CLEAN.replace(",", " , "),
        CLEAN.replace("Zoë", " \"Zoë\" "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("2.50\n", "2.50,\n").replace("Al,", "Al,,"),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        "Orders\n" + CLEAN,
        "Orders,,\n,,\n" + CLEAN,
        "Orders, March 2026\n\n" + CLEAN,
        "Orders, March 2026\n\n" + CLEAN.replace(',', ';'),
        "Account,12\nDate,2026-03-04\n\n" + CLEAN,
        "# Exported: today\n# From: here, there\n# By: us\n" + CLEAN);
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void everyLayoutGivesTheRowsOfTheCleanFile(String file) {
    assertThat(read(file)).isEqualTo(TEXTS);
    assertThat(read(file, settings().types(Map.of("name", Type.TEXT)))).isEqualTo(TEXTS);
  }

  @Test
  void aByteOrderMarkOrTheSettingGivesTheEncoding() {
    CsvSettings latin = settings().encoding(ISO_8859_1).build();
    assertThat(read(CLEAN.getBytes(UTF_16), CsvSettings.DEFAULT, Row.class)).isEqualTo(TEXTS);
    assertThat(read(("\uFEFF" + CLEAN).getBytes(UTF_16LE), latin, Row.class)).isEqualTo(TEXTS);
    assertThat(read(("\uFEFF" + CLEAN).getBytes(UTF_8), latin, Row.class)).isEqualTo(TEXTS);
    assertThat(read(CLEAN.getBytes(ISO_8859_1), latin, Row.class)).isEqualTo(TEXTS);
  }

  @Test
  @Tag("exact-values")
  void bytesOfAnotherEncodingAreNeverReplaced() {
    List<Object> results = read(CLEAN.getBytes(ISO_8859_1), CsvSettings.DEFAULT, Row.class);
    assertFailure(results.getFirst(), "record.decode.failed", "setting: encoding", "field: name");
    assertThat(results.getLast()).isEqualTo(TEXTS.getLast());
    assertFailure(
        catchThrowable(() -> read(CLEAN.getBytes(UTF_16LE), CsvSettings.DEFAULT, Row.class)),
        "core.configuration.invalid",
        "setting: encoding");
    assertThat(read("a\n\uFFFD")).containsExactly(Row.of("a", "\uFFFD"));
  }

  @Test
  void namesBindWhateverTheirCaseAndSpaces() {
    String file = "Order ID ,NAME\n7,Al\n";
    assertThat(read(file.getBytes(UTF_8), CsvSettings.DEFAULT, Order.class))
        .containsExactly(new Order(7, "Al"));
    assertThat(read(file, settings().types(Map.of("order_id", Type.INT64))))
        .containsExactly(Row.of("order_id", 7L, "NAME", "Al"));
    assertThat(read("Order ID,unitPrice,Weight (kg)\n1,2,3", settings().snakeCaseNames(true)))
        .containsExactly(Row.of("order_id", "1", "unit_price", "2", "weight_kg", "3"));
  }

  @Test
  void emptyAndRepeatedNamesAreNumbered() {
    assertThat(read("a,b,\n1,2,3")).containsExactly(Row.of("a", "1", "b", "2", "column_3", "3"));
    assertThat(read(",a,A,a_2,a\n1,2,3,4,5"))
        .containsExactly(Row.of("column_1", "1", "a", "2", "A_3", "3", "a_2", "4", "a_4", "5"));
  }

  @Test
  void aTypeOfNoColumnStopsWithTheNearestName() {
    assertFailure(
        catchThrowable(() -> read(CLEAN, settings().types(Map.of("prize", Type.INT64)))),
        "core.configuration.invalid",
        "setting: types",
        "file: test",
        "prize",
        "Did you mean price?");
  }

  @Test
  void theDelimiterIsTheOneThatTheRowsHaveToo() {
    assertThat(read("name;price, net, EUR\nAl;2\n"))
        .containsExactly(Row.of("name", "Al", "price, net, EUR", "2"));
    assertThat(read("a;b\n1;2", settings().delimiter("tab"))).containsExactly(Row.of("a;b", "1;2"));
  }

  @Test
  @Tag("no-silent-drop")
  void rowsAreNotTakenForTitlesOrNames() {
    assertThat(read("name\nSmith, John\nBo\nAl\n")).hasSize(3).endsWith(Row.of("name", "Al"));
    assertThat(read("a,b\nx,y,z\nu,v,w\nk,l\n")).hasSize(3).endsWith(Row.of("a", "k", "b", "l"));
    assertThat(read("a,b\n\nx,y\nu,v\n")).hasSize(2);
    assertThat(read("a,b\n\nx,y,z\nu,v\n")).hasSize(2);
    assertThat(read("land,2025,2026\nx,1,2\n"))
        .containsExactly(Row.of("land", "x", "2025", "1", "2026", "2"));
    assertFailure(
        catchThrowable(() -> read("1,2.5\n2,3.5\n")),
        "core.configuration.invalid",
        "setting: columns");
    assertFailure(
        catchThrowable(() -> read(CLEAN, settings().headerLine(9))),
        "core.configuration.invalid",
        "header_line");
  }

  @Test
  void settingsSayWhereTheNamesAre() {
    List<String> columns = List.of("order_id", "name", "price");
    String rows = CLEAN.substring(CLEAN.indexOf('\n') + 1);
    assertThat(read("x,y,z\nu,v,w\n" + CLEAN, settings().headerLine(3))).isEqualTo(TEXTS);
    assertThat(read(rows, settings().columns(columns))).isEqualTo(TEXTS);
    assertThat(read(CLEAN, settings().columns(columns))).isEqualTo(TEXTS);
    assertThat(read("x,y,z\n" + rows, settings().columns(columns).header(true))).isEqualTo(TEXTS);
    assertThat(read("1,2", settings().header(false)))
        .containsExactly(Row.of("column_1", "1", "column_2", "2"));
  }

  @Test
  void aFileWithoutRowsHasNoRecords() {
    assertThat(List.of("", "\n\n", "\uFEFF", "a,b", "a,b\r\n"))
        .allMatch(file -> read(file).isEmpty());
  }

  @Test
  void settingsKeepWhatIsDroppedByDefault() {
    assertThat(read("a,b\n x ,\"y\n", settings().trim(false).quoting(false)))
        .containsExactly(Row.of("a", " x ", "b", "\"y"));
    assertThat(read("a,b\n,\n\n", settings().keepEmptyRows(true)))
        .containsExactly(Row.of("a", null, "b", null));
    assertThat(read("a,b\nNA,\"NA\"", settings().nullValues(List.of("NA"))))
        .containsExactly(Row.of("a", null, "b", "NA"));
  }

  @Test
  void wrongSettingsAreRefusedByName() {
    Map.of(
            "delimiter", settings().delimiter("ab"),
            "decimal_separator", settings().decimalSeparator(";"),
            "date_format", settings().dateFormat("DD/MM/YYYY"),
            "max_record_size", settings().maxRecordSize(0),
            "header_line", settings().header(false).headerLine(2),
            "columns", settings().columns(List.of("a", "a")),
            "types", settings().columns(List.of("a")).types(Map.of("b", Type.INT64)))
        .forEach(
            (key, wrong) ->
                assertFailure(
                    catchThrowable(wrong::build), "core.configuration.invalid", "setting: " + key));
  }
}
