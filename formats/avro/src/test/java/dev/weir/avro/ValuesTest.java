package dev.weir.avro;

import static dev.weir.avro.AvroDriver.holding;
import static dev.weir.avro.AvroDriver.record;
import static dev.weir.avro.Wire.wire;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("exact-values")
final class ValuesTest {
  record Order(long id, String customer, Instant placedAt, List<Line> lines) {}

  record Line(int quantity) {}

  @Test
  void buildsAJavaRecordAndPassesOverWhatItLacks() {
    String schema =
        record(
            "{'name':'id','type':'long'}",
            "{'name':'note','type':'string'}",
            "{'name':'customer','type':'string'}",
            "{'name':'placed_at','type':{'type':'long','logicalType':'timestamp-millis'}}",
            "{'name':'lines','type':{'type':'array','items':"
                + "{'type':'record','name':'L','fields':[{'name':'quantity','type':'int'}]}}}");
    Wire order = wire().numbers(7).text("x").text("Ada").numbers(1700000000123L, 2, 5, 6, 0);

    assertThat(new AvroDriver<>(Avro.fixed(schema, Order.class)).decode(order))
        .isEqualTo(
            new Order(
                7,
                "Ada",
                Instant.parse("2023-11-14T22:13:20.123Z"),
                List.of(new Line(5), new Line(6))));
  }

  @Test
  void readsLongsOfEveryLengthAtThePayloadsEndAndBeforeIt() {
    AvroDriver<Row> reading =
        AvroDriver.of(record("{'name':'a','type':'long'}", "{'name':'b','type':'long'}"));
    for (int bit = 0; bit < Long.SIZE; bit++) {
      for (long value : new long[] {1L << bit, (1L << bit) - 1, -(1L << bit), ~(1L << bit)}) {
        assertThat(reading.decode(wire().numbers(value, Long.MIN_VALUE)).get("a")).isEqualTo(value);
        assertThat(reading.decode(wire().numbers(0, value)).get("b")).isEqualTo(value);
      }
    }
  }

  @Test
  void aDecimalsBytesAreSigned() {
    String type = "{'type':'bytes','logicalType':'decimal','precision':4,'scale':3}";
    assertThat(read(type, wire().hex("02FB"))).isEqualTo(new BigDecimal("-0.005"));
  }

  @Test
  void aUuidIsTheSameFromTextAndFromBytes() {
    UUID uuid = UUID.fromString("00112233-4455-6677-8899-aabbccddeeff");
    Wire bytes = wire().hex("00112233445566778899aabbccddeeff");
    Wire text = wire().text("00112233-4455-6677-8899-AABBCCDDEEFF");

    assertThat(read("{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}", bytes))
        .isEqualTo(uuid);
    assertThat(read("{'type':'string','logicalType':'uuid'}", text)).isEqualTo(uuid);
  }

  @Test
  void timesBefore1970CountBackFromItInNoZone() {
    assertThat(read("{'type':'long','logicalType':'timestamp-nanos'}", wire().numbers(-1)))
        .isEqualTo(Instant.parse("1969-12-31T23:59:59.999999999Z"));
    assertThat(read("{'type':'long','logicalType':'local-timestamp-micros'}", wire().numbers(-1)))
        .isEqualTo(LocalDateTime.parse("1969-12-31T23:59:59.999999"));
  }

  @Test
  void aDurationIsThreeUnsignedParts() {
    String type = "{'type':'fixed','name':'D','size':12,'logicalType':'duration'}";
    assertThat(read(type, wire().hex("01000000" + "02000000" + "FFFFFFFF")))
        .isEqualTo(Row.of("months", 1L, "days", 2L, "millis", 4_294_967_295L));
  }

  @Test
  void anUnknownOrInvalidLogicalTypeIsItsUnderlyingType() {
    Wire one = wire().hex("02FB");
    List<String> types =
        List.of(
            "{'type':'bytes','logicalType':'colour'}",
            "{'type':'bytes','logicalType':'date'}",
            "{'type':'bytes','logicalType':'decimal'}",
            "{'type':'bytes','logicalType':'decimal','precision':2,'scale':3}");
    assertThat(types).allSatisfy(type -> assertThat(read(type, one)).isEqualTo(new byte[] {-5}));

    for (String tooSmall : List.of("'uuid'", "'duration'", "'decimal','precision':9")) {
      assertThat(read("{'type':'fixed','name':'F','size':2,'logicalType':" + tooSmall + "}", one))
          .isEqualTo(new byte[] {2, -5});
    }
  }

  @Test
  void blocksWithNegativeCountsJoinTheOthers() {
    Wire blocks = wire().numbers(-2, 2, 7, 8).numbers(1, 9).numbers(0);
    assertThat(read("{'type':'array','items':'int'}", blocks)).isEqualTo(List.of(7L, 8L, 9L));
  }

  @Test
  void itemsThatTakeNoBytesAreReadUpToTheLimit() {
    Wire nulls = wire().numbers(AvroCursor.MAX_EMPTY_VALUES, 0);
    assertThat(read("{'type':'array','items':'null'}", nulls))
        .isEqualTo(Collections.nCopies(AvroCursor.MAX_EMPTY_VALUES, null));
  }

  @Test
  void anEnumsIndexCanTakeSeveralBytes() {
    List<String> symbols = IntStream.range(0, 300).mapToObj(i -> "'S" + i + "'").toList();
    assertThat(read("{'type':'enum','name':'E','symbols':" + symbols + "}", wire().numbers(299)))
        .isEqualTo("S299");
  }

  private static Object read(String type, Wire wire) {
    return AvroDriver.of(holding(type)).decode(wire).get("v");
  }
}
