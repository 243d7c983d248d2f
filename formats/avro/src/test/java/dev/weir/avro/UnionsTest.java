package dev.weir.avro;

import static dev.weir.avro.AvroDriver.holding;
import static dev.weir.avro.AvroDriver.json;
import static dev.weir.avro.Wire.wire;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("exact-values")
final class UnionsTest {
  private static final String OPENED = named("door.Opened", "by");
  private static final String CLOSED = named("door.Closed", "by");
  private static final String EITHER = "[" + OPENED + "," + CLOSED + "]";

  private record Event(String _type, String by) {}

  @Test
  void aRecordOfAUnionOfRecordsSaysWhichItIs() {
    AvroDriver<Row> reading = AvroDriver.of(holding(EITHER));

    assertThat(reading.decode(wire().numbers(0).text("ada")).get("v"))
        .isEqualTo(Row.of("_type", "door.Opened", "by", "ada"));
    assertThat(reading.decode(wire().numbers(1).text("ada")).get("v"))
        .isEqualTo(Row.of("_type", "door.Closed", "by", "ada"));
  }

  @Test
  void soDoesAMessageWhoseWholeSchemaIsSuchAUnion() {
    AvroDriver<Event> reading = new AvroDriver<>(Avro.fixed(json(EITHER), Event.class));

    assertThat(reading.decode(wire().numbers(1).text("ada")))
        .isEqualTo(new Event("door.Closed", "ada"));
  }

  @Test
  void theExpectedSchemaDecidesWhetherThereIsAChoice() {
    assertThat(AvroDriver.of(holding(CLOSED), holding(EITHER)).decode(wire().text("ada")).get("v"))
        .isEqualTo(Row.of("_type", "door.Closed", "by", "ada"));
    assertThat(AvroDriver.of(EITHER, CLOSED).decode(wire().numbers(1).text("ada")))
        .isEqualTo(Row.of("by", "ada"));
  }

  @Test
  void aRecordThatIsOnlyOptionalIsLeftAsItIs() {
    assertThat(AvroDriver.of("['null'," + OPENED + "]").decode(wire().numbers(1).text("ada")))
        .isEqualTo(Row.of("by", "ada"));
  }

  @Test
  void theNameHidesNoFieldOfTheRecord() {
    AvroDriver<Row> reading = AvroDriver.of("[" + named("Odd", "_type") + "," + CLOSED + "]");

    assertThat(reading.decode(wire().numbers(0).text("own")))
        .isEqualTo(Row.of("__type", "Odd", "_type", "own"));
  }

  @Test
  void aRecursiveRecordIsNamedOnlyWhereItIsAChoice() {
    AvroDriver<Row> reading = AvroDriver.of(holding("['R'," + CLOSED + "]"));

    Row closed = Row.of("_type", "door.Closed", "by", "ada");
    assertThat(reading.decode(wire().numbers(0, 0, 1).text("ada")))
        .isEqualTo(Row.of("v", Row.of("_type", "R", "v", Row.of("_type", "R", "v", closed))));
  }

  private static String named(String name, String field) {
    return "{'type':'record','name':'%s','fields':[{'name':'%s','type':'string'}]}"
        .formatted(name, field);
  }
}
