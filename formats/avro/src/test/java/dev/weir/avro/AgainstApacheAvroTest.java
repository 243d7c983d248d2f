package dev.weir.avro;

import static dev.weir.avro.AvroDriver.failure;
import static dev.weir.avro.AvroDriver.payload;
import static dev.weir.testservers.ApacheAvro.comparable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.avro.RandomSchemas.Pair;
import dev.weir.testservers.ApacheAvro;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.apache.avro.AvroTypeException;
import org.apache.avro.Schema;

@PropertyDefaults(shrinking = ShrinkingMode.OFF)
final class AgainstApacheAvroTest {
  @Property(seed = "1", tries = 400)
  @Tag("exact-values")
  void readsWhatApacheAvroReads(@ForAll Random random) throws IOException {
    String writer = new RandomSchemas(random).record(0).writer();
    assertAgreement(AvroDriver.of(writer), Pair.same(writer), random);
  }

  @Property(seed = "2", tries = 600)
  @Tag("exact-values")
  void resolvesAsApacheAvroDoes(@ForAll Random random) throws IOException {
    Pair schemas = new RandomSchemas(random).record(0);
    assertAgreement(AvroDriver.of(schemas.writer(), schemas.reader()), schemas, random);
  }

  @Property(seed = "3", tries = 150)
  void aPayloadCutAtAnyByteIsARecordError(@ForAll Random random) throws IOException {
    Pair schemas = new RandomSchemas(random).record(0);
    AvroDriver<Row> reading = AvroDriver.of(schemas.writer(), schemas.reader());
    byte[] whole = new RandomValues(random).payload(parse(schemas.writer()));
    for (int length = 0; length < whole.length; length++) {
      Payload cut = payload("topic", Arrays.copyOf(whole, length), 32 * (length % 2), 0);
      failure(Errors.DECODE_FAILED, () -> reading.decode(cut));
    }
  }

  @Property(seed = "4", tries = 300)
  void corruptionGivesAValueOrARecordErrorWhateverFollowsThePayload(@ForAll Random random)
      throws IOException {
    Pair schemas = new RandomSchemas(random).record(0);
    AvroDriver<Row> reading = AvroDriver.of(schemas.writer(), schemas.reader());
    byte[] whole = new RandomValues(random).payload(parse(schemas.writer()));
    for (int round = 0; round < 40 && whole.length > 0; round++) {
      byte[] corrupt = whole.clone();
      int start = random.nextInt(whole.length);
      int end = Math.min(whole.length, start + 1 + random.nextInt(1 + round % 10));
      Arrays.fill(corrupt, start, end, (byte) random.nextInt());
      assertThat(outcome(reading, payload("topic", corrupt, 32, random.nextInt())))
          .isEqualTo(outcome(reading, payload("topic", corrupt)));
    }
  }

  private static void assertAgreement(AvroDriver<Row> reading, Pair schemas, Random random)
      throws IOException {
    Schema writer = parse(schemas.writer());
    Schema reader = parse(schemas.reader());
    for (int i = 0; i < 10; i++) {
      byte[] bytes = new RandomValues(random).payload(writer);
      Object expected;
      try {
        expected = comparable(ApacheAvro.read(writer, reader, bytes));
      } catch (AvroTypeException noSuchBranchOrSymbol) {
        expected = Errors.DECODE_FAILED.code();
      }
      assertThat(outcome(reading, payload("topic", bytes))).as("%s", schemas).isEqualTo(expected);
    }
  }

  private static Object outcome(AvroDriver<Row> reading, Payload payload) {
    try {
      return comparable(reading.decode(payload));
    } catch (WeirException e) {
      assertThat(e.failureClass()).as(e.getMessage()).isEqualTo(FailureClass.RECORD);
      return e.code();
    }
  }

  private static Schema parse(String schema) {
    return new Schema.Parser().parse(AvroDriver.json(schema));
  }
}
