package dev.weir.avro;

import static dev.weir.avro.AvroDriver.failure;
import static dev.weir.avro.AvroDriver.holding;
import static dev.weir.avro.AvroDriver.payload;
import static dev.weir.avro.Wire.framed;
import static dev.weir.avro.Wire.wire;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Small payloads that decode into huge values, and many large schemas. */
@Tag("bounded-memory")
final class MemoryTest {
  private static final int ITEMS = 1_000_000;

  @Test
  void deepRecordsOfOneFieldCannotMultiplyAPayload() {
    Wire items = wire().numbers(ITEMS).raw(new byte[ITEMS + 1]);

    assertRefused(AvroDriver.of(arrayOf(nested(100))), items);
  }

  @Test
  void norCanTheyBehindAUnionOrInAMap() {
    Wire zeros = wire().numbers(50_000).raw(new byte[100_001]);

    assertRefused(limited(arrayOf("[" + nested(100) + ",'null']")), zeros);
    assertRefused(limited(holding("{'type':'map','values':" + nested(100) + "}")), zeros);
  }

  @Test
  void norCanARecursionWithoutArrays() {
    String tree =
        AvroDriver.record(
            "{'name':'a','type':['null','R']}",
            "{'name':'b','type':['null','R']}",
            "{'name':'c','type':" + nested(100) + "}");

    assertRefused(limited(tree), fullTree(wire(), 10));
  }

  @Test
  void aLargeDefaultCannotBeFilledInWithoutEnd() {
    String item = "{'type':'record','name':'I','fields':[{'name':'n','type':'int'}%s]}";
    String added = ",{'name':'d','type':'bytes','default':'" + "x".repeat(100_000) + "'}";

    assertRefused(
        AvroDriver.of(arrayOf(item.formatted("")), arrayOf(item.formatted(added))),
        wire().numbers(100_000).raw(new byte[100_001]));
  }

  @Test
  void onlyWhatIsReallyMadeCounts() {
    AvroDriver<Row> reading = AvroDriver.of(arrayOf("['long'," + nested(100) + "]"));
    Wire longs = wire().numbers(ITEMS).raw(new byte[2 * ITEMS + 1]);

    for (int payload = 0; payload < 4; payload++) {
      assertThat((List<?>) reading.decode(longs).get("v")).hasSize(ITEMS);
    }
  }

  @Test
  void largeSchemasAreKeptInSmallerNumbers() {
    String large = holding("'int','doc':'" + "x".repeat(600_000) + "'");
    try (FakeRegistry registry =
            FakeRegistry.answering(200, FakeRegistry.schemaReply(large).toString());
        AvroDriver<Row> reading = new AvroDriver<>(Avro.confluent(registry.url(), Row.class))) {
      for (int id = 0; id < 5; id++) {
        reading.begin(payload("topic", framed(id).toBytes()));
      }

      assertThat(reading.reader.begin(payload("topic", framed(3).toBytes()))).isNotNull();
      assertThat(reading.reader.begin(payload("topic", framed(0).toBytes()))).isNull();
    }
  }

  private static void assertRefused(AvroDriver<Row> reading, Wire wire) {
    assertThat(failure(Errors.DECODE_FAILED, () -> reading.decode(wire)).render(false))
        .contains("max_record_memory");
  }

  private static AvroDriver<Row> limited(String schema) {
    AvroSettings settings = AvroSettings.builder().schema(schema).maxRecordMemory(6 << 20).build();
    return new AvroDriver<>(Avro.of(settings, Row.class));
  }

  private static Wire fullTree(Wire wire, int levels) {
    for (int child = 0; child < 2; child++) {
      if (levels == 0) {
        wire.numbers(0);
      } else {
        fullTree(wire.numbers(1), levels - 1);
      }
    }
    return wire.numbers(0);
  }

  private static String arrayOf(String item) {
    return holding("{'type':'array','items':" + item + "}");
  }

  /** An int inside this many nested records. */
  private static String nested(int levels) {
    return levels == 0
        ? "'int'"
        : "{'type':'record','name':'N%d','fields':[{'name':'f','type':%s}]}"
            .formatted(levels, nested(levels - 1));
  }
}
