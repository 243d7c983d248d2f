package dev.weir.csv;

import static dev.weir.csv.Tables.assertFailure;
import static dev.weir.csv.Tables.read;
import static dev.weir.csv.Tables.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Spellings;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("exact-values")
final class TypedCellsTest {
  private static final Map<String, Type> TYPES =
      Map.ofEntries(
          Map.entry("int", Type.INT64),
          Map.entry("int8", Type.INT8),
          Map.entry("uint64", new Type.Int(64, false)),
          Map.entry("decimal", Type.Decimal.UNBOUNDED),
          Map.entry("money", new Type.Decimal(6, 2)),
          Map.entry("float", Type.FLOAT64),
          Map.entry("float32", Type.FLOAT32),
          Map.entry("bool", Type.BOOL),
          Map.entry("date", Type.DATE),
          Map.entry("time", new Type.Time(0)),
          Map.entry("instant", new Type.Timestamp(9)),
          Map.entry("local", new Type.LocalTimestamp(9)),
          Map.entry("uuid", Type.UUID));

  private static Object valueOf(
      String type, String text, char delimiter, CsvSettings.Builder settings) {
    Object result =
        read(
                "v" + delimiter + "w\n\"" + text + "\"" + delimiter + "x",
                settings.types(Map.of("v", TYPES.get(type))))
            .getFirst();
    return result instanceof Row row ? row.get("v") : result;
  }

  /** As a cast or a table's column reads a cell that the format has left as text. */
  private static Object converted(
      String type, String text, char delimiter, CsvSettings.Builder settings) {
    Row row =
        (Row) read("v" + delimiter + "w\n\"" + text + "\"" + delimiter + "x", settings).getFirst();
    try {
      return Conversion.between(Type.TEXT, TYPES.get(type)).apply(row.get("v"));
    } catch (WeirException failure) {
      return failure;
    }
  }

  private static Object valueOf(String type, String text, CsvSettings.Builder settings) {
    return valueOf(type, text, ',', settings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int|007|7
          int|+5|5
          int|` 5 `|5
          int|``|null
          int|12.0|12
          int|1.2E+3|1200
          int|1,234,567|1234567
          int|1 234|1234
          int|-9223372036854775808|-9223372036854775808
          uint64|18446744073709551615|18446744073709551615
          int8|-128|-128
          decimal|12.50|12.50
          decimal|-12.50|-12.50
          decimal|.097|0.097
          decimal|1.234|1.234
          decimal|1,234.5|1234.5
          decimal|1'234.50|1234.50
          decimal|12,34,567.5|1234567.5
          decimal|(4.20)|-4.20
          decimal|4.20-|-4.20
          decimal|\u22124.2|-4.2
          decimal|1.2E+02|120
          decimal|12345678901234567890.123|12345678901234567890.123
          money|3.5|3.50
          float|-0.0|-0.0
          float|1e-7|1.0E-7
          float|-inf|-Infinity
          float32|0.1|0.1
          bool|YES|true
          bool|0|false
          date|2024-02-29|2024-02-29
          date|2026/03/04|2026-03-04
          date|+12026-03-04|+12026-03-04
          date|20260304|2026-03-04
          date|31.03.2026|2026-03-31
          date|4.3.2026|2026-03-04
          date|25/03/2026|2026-03-25
          date|3/25/2026|2026-03-25
          date|03/03/2026|2026-03-03
          date|Jan 1 2000|2000-01-01
          date|September 2nd, 2026|2026-09-02
          date|4 Mar 2026|2026-03-04
          date|04-MAR-2026|2026-03-04
          date|2026-03-04 00:00:00|2026-03-04
          time|2:30 pm|14:30
          time|12:05:09 AM|00:05:09
          instant|2026-03-04T10:00:00.123Z|2026-03-04T10:00:00.123Z
          instant|2026-03-04 10:00:00+05:30|2026-03-04T04:30:00Z
          instant|1900-03-04 10:00:00+00:19:32|1900-03-04T09:40:28Z
          instant|2026-03-04T10:00-0100|2026-03-04T11:00:00Z
          instant|Wed, 4 Mar 2026 10:00:00 GMT|2026-03-04T10:00:00Z
          local|2026-03-04 10:00:01.5|2026-03-04T10:00:01.500
          local|3/25/2026 1:05 PM|2026-03-25T13:05
          uuid|00112233-4455-6677-8899-AABBCCDDEEFF|00112233-4455-6677-8899-aabbccddeeff
          """)
  void theUsualSpellingsAreRead(String type, String text, String expected) {
    assertThat(String.valueOf(valueOf(type, text, settings()))).isEqualTo(expected);
    if (!text.isEmpty()) {
      assertThat(converted(type, text, ',', settings())).hasToString(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int|1,234|setting: decimal_separator
          int|1.000|setting: decimal_separator
          int|1.5|not whole
          int|9223372036854775808|range
          int|-|not a number
          int8|128|range
          decimal|1,234|setting: decimal_separator
          decimal|12,5|setting: decimal_separator
          float|12,5|setting: decimal_separator
          float32|0,1|setting: decimal_separator
          int|1.234.567|setting: decimal_separator
          decimal|1,23,4|not a number
          decimal|1.2.3|not a number
          decimal|--1|not a number
          decimal|$5|not a number
          decimal|n/a|null_values
          decimal|1e999999999|more than 1000 digits
          money|1.005|more decimals
          float|1e999|range
          bool|maybe|not a bool
          date|03/04/2026|setting: date_format
          date|25/03/26|setting: date_format
          date|46085|setting: date_format
          date|2026-02-30|not a valid date
          date|2026-03-04 10:00|time of day
          time|13:00 pm|not a time
          time|10:00:00.5|more decimals
          instant|2026-03-04 10:00:00|setting: timezone
          instant|2026-03-04 10:00:00 CST|setting: date_format
          local|2026-03-04T10:00:00Z|offset
          """)
  void whatIsAmbiguousOrWouldChangeIsAnErrorThatSaysWhy(String type, String text, String words) {
    assertFailure(valueOf(type, text, settings()), "record.value.invalid", "field: v", words);
    assertThat(converted(type, text, ',', settings())).isInstanceOf(WeirException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-12,50|-12.50",
        "0,125|0.125",
        "1234,567|1234.567",
        "1.234,5|1234.5",
        "7|7",
        "1234.50|1234.50",
        "0.125|0.125",
        "1234.567|1234.567",
        "1,234.5|1234.5"
      })
  void amongSemicolonsANumberThatCanMeanOneThingIsRead(String text, String expected) {
    assertThat(valueOf("decimal", text, ';', settings())).hasToString(expected);
    assertThat(converted("decimal", text, ';', settings())).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"tab|1.234|12,5|1.234,5", ",|1.234|12,5|1.234,5"})
  void aColumnIsNeverReadUnderBothConventions(String name, String good, String bad, String worse) {
    String delimiter = name.replace("tab", "\t");
    for (List<String> values : List.of(List.of(bad, good, worse), List.of(good, worse, bad))) {
      StringBuilder file = new StringBuilder("id" + delimiter + "amount\n");
      values.forEach(value -> file.append("1" + delimiter + "\"" + value + "\"\n"));
      List<Object> results =
          read(file.toString(), settings().types(Map.of("amount", Type.Decimal.UNBOUNDED)));
      assertThat(results.get(values.indexOf(good)))
          .isEqualTo(Row.of("id", "1", "amount", new BigDecimal(good.replace(',', '.'))));
      for (String other : List.of(bad, worse)) {
        assertFailure(
            results.get(values.indexOf(other)),
            "record.value.invalid",
            "setting: decimal_separator");
      }
    }
  }

  @Test
  void theDecimalSeparatorSettlesNumbers() {
    assertFailure(
        valueOf("decimal", "1.234", ';', settings()), "record.value.invalid", "decimal_separator");
    assertThat(valueOf("decimal", "1.234", ';', settings().decimalSeparator(".")))
        .hasToString("1.234");
    assertThat(valueOf("decimal", "1.234", settings().decimalSeparator(","))).hasToString("1234");
    assertThat(valueOf("decimal", "1,234", settings().decimalSeparator(","))).hasToString("1.234");
    assertThat(valueOf("int", "1,234", settings().decimalSeparator("."))).isEqualTo(1234L);
    assertFailure(
        valueOf("decimal", "1.5", settings().decimalSeparator(",")),
        "record.value.invalid",
        "not a number");
  }

  @ParameterizedTest
  @CsvSource({
    "dd/MM/yyyy, 03/04/2026, 2026-04-03T00:00",
    "MM/dd/yyyy, 03/04/2026, 2026-03-04T00:00",
    "dd/MM/yyyy, 3/4/2026 9:30, 2026-04-03T09:30",
    "dd/MM/yyyy, 2026-03-04, 2026-03-04T00:00",
    "dd/MM/yy, 03/04/26 09:30, 2026-04-03T09:30",
    "dd/MM/yy, 03/04/2027, 2027-04-03T00:00",
    "yyyy-dd-MM, 2026-03-04 00:00:00, 2026-04-03T00:00",
    "ddMMyyyy HHmm, 03042026 0930, 2026-04-03T09:30"
  })
  void theDateFormatSettlesDates(String pattern, String text, String expected) {
    assertThat(valueOf("local", text, settings().dateFormat(pattern))).hasToString(expected);
  }

  @Test
  void theSettingsAlsoServeColumnsThatAreConvertedLater() {
    assertThat(converted("date", "03.04.2026", ',', settings().dateFormat("MM.dd.yyyy")))
        .hasToString("2026-03-04");
    assertThat(converted("instant", "2026-07-01 12:00", ',', settings().timezone(ZoneId.of("+02"))))
        .hasToString("2026-07-01T10:00:00Z");
    assertFailure(
        converted("decimal", "1.234", ';', settings()),
        "record.value.invalid",
        "decimal_separator");
  }

  @Test
  void theSpellingsFollowAReaderToAnotherThread() throws InterruptedException {
    CsvReader reader = Tables.reader(CsvSettings.DEFAULT);
    Payload row = Tables.payload(Tables.frames("a;b\n1;2\n", CsvSettings.DEFAULT).getFirst());
    Spellings.USUAL.makeCurrent();
    Thread.ofPlatform().start(() -> reader.begin(row)).join();
    reader.begin(row);

    assertThat(Conversion.between(Type.TEXT, Type.FLOAT64).apply("12,5")).isEqualTo(12.5);
  }

  @Test
  void aDateThatContradictsTheFormatIsAnError() {
    assertFailure(
        valueOf("date", "03/25/2026", settings().dateFormat("dd/MM/yyyy")),
        "record.value.invalid",
        "not a valid date");
  }

  @Test
  void theTimezoneSettlesTimesExceptWhereClocksChange() {
    CsvSettings.Builder berlin = settings().timezone(ZoneId.of("Europe/Berlin"));
    assertThat(valueOf("instant", "2026-07-01 12:00:00", berlin))
        .hasToString("2026-07-01T10:00:00Z");
    assertThat(valueOf("instant", "2026-07-01 12:00Z", berlin)).hasToString("2026-07-01T12:00:00Z");
    assertFailure(
        valueOf("instant", "29.03.2026 02:30", berlin), "record.value.invalid", "never happens");
    assertFailure(
        valueOf("instant", "25.10.2026 02:30", berlin), "record.value.invalid", "happens twice");
  }

  @Test
  void floatsAreRoundedAsTheJdkRoundsThem() {
    Random random = new Random(1);
    List<String> texts =
        Stream.generate(
                () ->
                    BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
                        .toPlainString())
            .limit(5_000)
            .toList();
    assertThat(read("v\n" + String.join("\n", texts), settings().types(Map.of("v", Type.FLOAT64))))
        .isEqualTo(texts.stream().map(text -> Row.of("v", Double.valueOf(text))).toList());
  }
}
