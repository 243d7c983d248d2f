package dev.weir.avro;

import static dev.weir.avro.AvroDriver.failure;
import static dev.weir.avro.AvroDriver.holding;
import static dev.weir.avro.AvroDriver.record;
import static dev.weir.avro.Wire.wire;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class ResolutionTest {
  @Test
  @Tag("exact-values")
  void anExplicitNullIsNotReplacedByTheDefault() {
    String schema = record("{'name':'v','type':['string','null'],'default':'none'}");

    assertThat(AvroDriver.of(schema, schema).decode(wire().numbers(1)))
        .isEqualTo(Row.of("v", null));
    assertThat(AvroDriver.of(record(), schema).decode(wire())).isEqualTo(Row.of("v", "none"));
  }

  @Test
  void aUnionsDefaultMayBeOfALaterBranch() {
    String reader = record("{'name':'v','type':['null','string'],'default':'none'}");
    assertThat(AvroDriver.of(record(), reader).decode(wire())).isEqualTo(Row.of("v", "none"));
  }

  @Test
  void aFloatMayDefaultToNaN() {
    AvroDriver<Row> reading = AvroDriver.of(record(), holding("'double','default':'NaN'"));

    assertThat(reading.decode(wire())).isEqualTo(Row.of("v", Double.NaN));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ",'default':null",
        ",'default':'seven'",
        ",'default':4294967296",
        ",'default':1.5"
      })
  void aReaderFieldWithNoWriterFieldAndNoValidDefaultIsAMismatch(String declaredDefault) {
    String inner = "{'type':'record','name':'I','fields':[%s]}";
    String writer = holding("['null'," + inner.replace("%s", "") + "]");
    String reader =
        holding(inner.replace("%s", "{'name':'n','type':'int'" + declaredDefault + "}"));

    WeirException error = failure(Errors.SCHEMA_MISMATCH, () -> AvroDriver.of(writer, reader));
    assertThat(error.field(ErrorField.FIELD)).isEqualTo("v.n");
  }

  @Test
  void aDefaultThatIsNotOfItsLogicalTypeIsNoDefault() {
    String uuid = "{'type':'string','logicalType':'uuid'}";
    for (String type : List.of(uuid, "[" + uuid + ",'null']")) {
      failure(
          Errors.SCHEMA_MISMATCH, () -> AvroDriver.of(record(), holding(type + ",'default':''")));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'long' | 'int'
          'double' | ['null','float']
          ['null','string'] | 'int'
          {'type':'array','items':'string'} | {'type':'array','items':'int'}
          {'type':'fixed','name':'F','size':2} | {'type':'fixed','name':'F','size':3}
          {'type':'record','name':'A','fields':[]} | {'type':'record','name':'B','fields':[]}
          {'type':'int','logicalType':'date'} | {'type':'long','logicalType':'timestamp-millis'}
          {'type':'long','logicalType':'timestamp-millis'} | {'type':'long','logicalType':'local-timestamp-millis'}
          {'type':'bytes','logicalType':'decimal','precision':9,'scale':2} | {'type':'bytes','logicalType':'decimal','precision':9,'scale':3}
          """)
  void typesThatCannotBeReadAsEachOtherAreAMismatch(String writer, String reader) {
    WeirException error =
        failure(Errors.SCHEMA_MISMATCH, () -> AvroDriver.of(holding(writer), holding(reader)));

    assertThat(error.field(ErrorField.FIELD)).isEqualTo("v");
    assertThat(error.field(ErrorField.REASON)).contains("cannot be read as");
  }

  @Test
  @Tag("exact-values")
  void aTimestampKeepsTheWritersUnit() {
    String millis = holding("{'type':'long','logicalType':'timestamp-millis'}");

    assertThat(
            AvroDriver.of(millis, millis.replace("millis", "micros")).decode(wire().numbers(1_500)))
        .isEqualTo(Row.of("v", Instant.ofEpochMilli(1_500)));
  }

  @Test
  void aDecimalMayGainPrecision() {
    String narrow = holding("{'type':'bytes','logicalType':'decimal','precision':3,'scale':2}");

    assertThat(AvroDriver.of(narrow, narrow.replace("3", "9")).decode(wire().hex("027B")))
        .isEqualTo(Row.of("v", new BigDecimal("1.23")));
  }

  @Test
  void aFieldsOwnNameBeatsAnothersAlias() {
    String reader =
        record(
            "{'name':'w','aliases':['v'],'type':'int','default':0}", "{'name':'v','type':'int'}");

    assertThat(AvroDriver.of(holding("'int'"), reader).decode(wire().numbers(5)))
        .isEqualTo(Row.of("v", 5L, "w", 0L));
  }

  @Test
  void typesThatAllReferToEachOtherAreRead() {
    List<String> names = IntStream.range(0, 20).mapToObj(i -> "'T" + i + "'").toList();
    List<String> kinds = new ArrayList<>();
    for (String name : names) {
      String next = "['null'," + String.join(",", names) + "]";
      kinds.add(
          "{'type':'record','name':" + name + ",'fields':[{'name':'n','type':" + next + "}]}");
    }

    assertThat(AvroDriver.of(holding(kinds.toString())).decode(wire().numbers(19, 4, 0)))
        .isEqualTo(Row.of("v", Row.of("_type", "T19", "n", Row.of("_type", "T3", "n", null))));
  }

  @Test
  void aSchemaThatDoublesAtEachLevelIsRefused() {
    String type = "{'type':'record','name':'T0','fields':[]}";
    for (int level = 1; level <= 40; level++) {
      type =
          "{'type':'record','name':'T%d','fields':[{'name':'a','type':%s},{'name':'b','type':'T%d'}]}"
              .formatted(level, type, level - 1);
    }
    String schema = type;

    assertThat(failure(Errors.SCHEMA_MISMATCH, () -> AvroDriver.of(schema)))
        .hasMessageContaining("expands");
    failure(Errors.DECODE_FAILED, () -> AvroDriver.of(holding(schema), record()).decode(wire()));
  }
}
