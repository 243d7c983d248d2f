package dev.weir.avro;

import static dev.weir.avro.AvroDriver.failure;
import static dev.weir.avro.AvroDriver.holding;
import static dev.weir.avro.AvroDriver.record;
import static dev.weir.avro.Wire.wire;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.sun.management.ThreadMXBean;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

final class BadDataTest {
  private static final String INTS = "{'type':'array','items':'int'}";
  private static final String NULLS = "{'type':'array','items':'null'}";
  private static final String DECIMAL = "{'type':'bytes','logicalType':'decimal','precision':2}";
  private static final String BIG_DECIMAL = "{'type':'bytes','logicalType':'big-decimal'}";
  private static final String UUID = "{'type':'string','logicalType':'uuid'}";
  private static final String TIME = "{'type':'int','logicalType':'time-millis'}";
  private static final String ENUM = "{'type':'enum','name':'E','symbols':['A']}";

  static List<Arguments> badValues() {
    return List.of(
        arguments("'double'", wire().hex("00000000000000"), "ends before"),
        arguments("'long'", wire().hex("80"), "ends before"),
        arguments("'long'", wire().hex("8080808080808080808000"), "too long"),
        arguments("'long'", wire().hex("FFFFFFFFFFFFFFFFFF02"), "too long"),
        arguments("'int'", wire().hex("8080808080000000"), "too long"),
        arguments("'int'", wire().numbers(Integer.MAX_VALUE + 1L), "int is out of range"),
        arguments("'int'", wire().numbers(Integer.MIN_VALUE - 1L), "int is out of range"),
        arguments("'boolean'", wire().hex("02"), "neither 0 nor 1"),
        arguments("['null','int']", wire().numbers(2), "union's index"),
        arguments("['null','int']", wire().numbers(-1), "union's index"),
        arguments("[]", wire().numbers(0), "no branches"),
        arguments(ENUM, wire().numbers(1), "enum's index"),
        arguments("'string'", wire().hex("04C328"), "UTF-8"),
        arguments("'string'", wire().hex("04C080"), "UTF-8"),
        arguments("'string'", wire().hex("06EDA080"), "UTF-8"),
        arguments("'string'", wire().hex("08EFBFBDE2"), "UTF-8"),
        arguments("'string'", wire().numbers(-1), "length"),
        arguments("'string'", wire().numbers(1L << 32), "length"),
        arguments("'bytes'", wire().numbers(Integer.MAX_VALUE), "length"),
        arguments("{'type':'fixed','name':'F','size':2000000000}", wire().hex("00"), "ends before"),
        arguments(INTS, wire().numbers(Integer.MAX_VALUE), "more items"),
        arguments(INTS, wire().numbers(Long.MIN_VALUE, 0), "more items"),
        arguments(INTS, wire().numbers(-1, 1_000, 7, 0), "length"),
        arguments("{'type':'map','values':'null'}", wire().numbers(1L << 40), "more items"),
        arguments(NULLS, wire().numbers(Long.MAX_VALUE, 0), "take no bytes"),
        arguments(NULLS, wire().numbers(40_000, 40_000, 0), "take no bytes"),
        arguments(DECIMAL, wire().hex("0264"), "more digits"),
        arguments(DECIMAL, wire().text("x".repeat(100_000)), "more digits"),
        arguments(DECIMAL, wire().hex("00"), "no bytes"),
        arguments(BIG_DECIMAL, wire().sized(new byte[5_000]), "takes more than"),
        arguments(BIG_DECIMAL, wire().numbers(7).hex("0201").numbers(1 << 30), "scale"),
        arguments(BIG_DECIMAL, wire().numbers(2).hex("020100"), "add up"),
        arguments(UUID, wire().text("1-2-3-4-5"), "uuid"),
        arguments(UUID, wire().text("+0112233-4455-6677-8899-aabbccddeeff"), "uuid"),
        arguments(TIME, wire().numbers(86_400_000), "one day"),
        arguments(TIME, wire().numbers(-1), "one day"));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource("badValues")
  void aBadValueIsARecordErrorThatNamesItsFieldAndReason(String type, Wire wire, String reason) {
    WeirException error =
        failure(Errors.DECODE_FAILED, () -> AvroDriver.of(holding(type)).decode(wire));

    assertThat(error.field(ErrorField.REASON)).contains(reason);
    assertThat(error.field(ErrorField.FIELD)).isEqualTo("v");
  }

  @Test
  void bytesAfterTheValueFailOnlyThatPayload() {
    AvroDriver<Row> reading = AvroDriver.of(holding("'int'"));

    assertThat(failure(Errors.DECODE_FAILED, () -> reading.decode(wire().numbers(1, 2))))
        .hasMessageContaining("goes on after");
    assertThat(reading.decode(wire().numbers(3))).isEqualTo(Row.of("v", 3L));
  }

  @Test
  void aDroppedFieldCannotMakeTheReaderSpin() {
    AvroDriver<Row> reading = AvroDriver.of(holding(NULLS), record());

    assertThat(failure(Errors.DECODE_FAILED, () -> reading.decode(wire().numbers(1L << 62, 0))))
        .hasMessageContaining("take no bytes");
  }

  @Test
  void valuesNestedWithoutEndAreARecordErrorWhetherReadOrDropped() {
    String list = holding("['null','R']");
    Wire deep = wire().hex("02".repeat(100_000) + "00");

    for (AvroDriver<Row> reading : List.of(AvroDriver.of(list), AvroDriver.of(list, record()))) {
      assertThat(errorOf(reading, AvroDriver.payload("topic", deep.toBytes())).failureClass())
          .isEqualTo(FailureClass.RECORD);
    }
  }

  @Test
  @Tag("bounded-memory")
  void nestedBlocksCannotEachAllocateForTheWholePayload() {
    AvroDriver<Row> reading = AvroDriver.of(holding("{'type':'array','items':'R'}"));
    Wire claims = wire();
    for (int level = 0; level < 50; level++) {
      claims.numbers(100_000);
    }
    Payload payload = AvroDriver.payload("topic", claims.raw(new byte[100_000]).toBytes());
    assertThat(errorOf(reading, payload)).hasMessageContaining("more items");

    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(errorOf(reading, payload)).isNotNull();
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1_000_000);
  }

  @ParameterizedTest
  @Tag("bounded-memory")
  @ValueSource(
      strings = {
        "%s",
        "[%s]",
        "{'type':'record','name':'Item','fields':[{'name':'n','type':'int'},{'name':'e','type':%s}]}"
      })
  void recordsThatTakeNoBytesCannotMultiplyASmallPayload(String item) {
    String doubled = "{'type':'record','name':'E0','fields':[]}";
    for (int level = 1; level <= 10; level++) {
      doubled =
          "{'type':'record','name':'E%d','fields':[{'name':'a','type':%s},{'name':'b','type':'E%d'}]}"
              .formatted(level, doubled, level - 1);
    }
    AvroSettings.Builder settings =
        AvroSettings.builder()
            .schema(holding("{'type':'array','items':" + item.formatted(doubled) + "}"));
    AvroDriver<Row> reading =
        new AvroDriver<>(Avro.of(settings.maxRecordMemory(Long.MAX_VALUE).build(), Row.class));
    // Read in full, this is over a hundred million records.
    Wire items = wire().numbers(60_000).raw(new byte[60_001]);

    assertThat(failure(Errors.DECODE_FAILED, () -> reading.decode(items)))
        .hasMessageContaining("take no bytes");
  }

  @Test
  void anEmptyFieldBesideEachFullOneIsReadInAnyNumber() {
    String item =
        "{'type':'record','name':'I','fields':[{'name':'n','type':'int'},{'name':'e','type':'null'}]}";
    AvroDriver<Row> reading = AvroDriver.of(holding("{'type':'array','items':" + item + "}"));

    Row read = reading.decode(wire().numbers(100_000).raw(new byte[100_001]));

    assertThat((List<?>) read.get("v")).hasSize(100_000);
  }

  private static WeirException errorOf(AvroDriver<Row> reading, Payload payload) {
    return catchThrowableOfType(WeirException.class, () -> reading.decode(payload));
  }
}
