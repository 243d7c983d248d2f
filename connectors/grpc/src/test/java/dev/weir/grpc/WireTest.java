package dev.weir.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class WireTest {
  static final Row EVERY_KIND =
      Row.of(
          "null",
          null,
          "bool",
          false,
          "int",
          -300L,
          "big",
          BigInteger.TWO.pow(64),
          "float",
          0.1f,
          "double",
          -0.0,
          "decimal",
          new BigDecimal("-0.005"),
          "text",
          "é😀",
          "bytes",
          new byte[] {0, -1},
          "uuid",
          UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"),
          "date",
          LocalDate.parse("1969-12-31"),
          "time",
          LocalTime.parse("00:00:01.000000001"),
          "instant",
          Instant.parse("2023-11-14T22:13:20.123456789Z"),
          "local",
          LocalDateTime.parse("1969-12-31T23:59:59.000000005"),
          "duration",
          Duration.ofMillis(-1_500),
          "list",
          Arrays.asList(1L, null),
          "map",
          Map.of(7L, ""),
          "struct",
          Row.of("a", true));

  @Test
  @Tag("exact-values")
  void aBatchIsWhatProtocMakesOfTheProtoFile() throws IOException {
    byte[] expected = Files.readAllBytes(Path.of("src/test/resources/batch.binpb"));
    assertThat(BatchMessage.encode("t", records(EVERY_KIND))).isEqualTo(expected);
    Row read = new RecordReader().read(BatchMessage.parse(expected).records().getFirst().value());
    assertThat(read).containsExactlyEntriesOf(EVERY_KIND);
  }

  @Test
  @Tag("exact-values")
  void aReceiptIsWhatProtocMakesOfTheProtoFile() {
    byte[] expected =
        HexFormat.of().parseHex("0a090a01731201631a016510031a0d080212090a01741201641a0166");
    ReceiptMessage receipt =
        new ReceiptMessage(
            new ReceiptMessage.Failure("s", "c", "e"),
            3,
            Map.of(2, new ReceiptMessage.Failure("t", "d", "f")));
    assertThat(receipt.encode()).isEqualTo(expected);
    assertThat(ReceiptMessage.parse(expected)).isEqualTo(receipt);
  }

  @Test
  @Tag("exact-values")
  void extremesAndEmptyValuesSurvive() {
    Row row =
        Row.of(
            "",
            List.of(
                Long.MIN_VALUE,
                Long.MAX_VALUE,
                Double.NaN,
                Float.MIN_VALUE,
                Instant.MIN,
                Instant.MAX,
                LocalDate.MIN,
                LocalDate.MAX,
                LocalDateTime.MIN,
                LocalDateTime.MAX,
                LocalTime.MAX,
                Duration.ofSeconds(Long.MIN_VALUE),
                new BigDecimal("1E+30"),
                new BigDecimal("0.00"),
                BigInteger.ONE,
                List.of(),
                Map.of(),
                Row.of(),
                "x".repeat(3 << 20)));
    assertThat(roundTrip(row)).isEqualTo(row);
    assertThat(roundTrip(Row.of())).isEmpty();
  }

  @Property(tries = 200, seed = "1")
  void anyValuesSurvive(@ForAll long whole, @ForAll BigDecimal amount, @ForAll List<Double> list) {
    Row row = Row.of("whole", whole, "inner", Row.of("amount", amount, "list", list));
    assertThat(roundTrip(row)).isEqualTo(row);
  }

  @Test
  @Tag("exact-values")
  void whatTheWireCannotHoldIsARecordErrorOfTheSender() {
    assertThat(roundTrip(nested(Wire.MAX_DEPTH))).isEqualTo(nested(Wire.MAX_DEPTH));
    for (Row row :
        List.of(
            nested(Wire.MAX_DEPTH + 1),
            Row.of("a", "half \ud83d"),
            Row.of("a", new BigDecimal("1E+10001")),
            Row.of("a", new BigDecimal(BigInteger.TWO.pow(8_192))))) {
      assertThatThrownBy(() -> records(row))
          .hasMessageContainingAll("record.value.invalid", "field: <redacted>")
          .isInstanceOfSatisfying(
              WeirException.class,
              e ->
                  assertThat(e.explain(ErrorField.Visibility.RECORD_CONTENT)).contains("field: a"));
    }
  }

  @Test
  @Tag("exact-values")
  void theReceiverRefusesNestingPastTheLimit() {
    MessageBuffer out = new MessageBuffer(0);
    RecordWriter writer = new RecordWriter(out);
    writer.names(FieldNames.of(List.of("a")), 0);
    writer.value(Wire.STRUCT_VALUE, nested(Wire.MAX_DEPTH), 0);
    assertThatThrownBy(() -> new RecordReader().read(ByteBuffer.wrap(out.toByteArray())))
        .hasMessageContainingAll("record.decode.failed", "128 levels");
  }

  @Test
  @Tag("exact-values")
  void aDamagedRecordIsADecodingFailureAndLeavesTheReaderUsable() {
    ByteBuffer whole = encoded(EVERY_KIND);
    RecordReader reader = new RecordReader();
    Random random = new Random(1);
    List<String> codes = new ArrayList<>();
    for (int i = 0; i < 5_000; i++) {
      byte[] damaged = new byte[whole.remaining()];
      whole.duplicate().get(damaged);
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      try {
        reader.read(ByteBuffer.wrap(damaged));
      } catch (WeirException e) {
        codes.add(e.code());
      }
    }
    assertThat(codes).containsOnly("record.decode.failed");
    assertThat(reader.read(whole)).containsExactlyEntriesOf(EVERY_KIND);
  }

  private static Row nested(int levels) {
    return Row.of("a", levels == 1 ? "end" : nested(levels - 1));
  }

  static byte[] records(Row... rows) {
    BlockBuilder<EncodedBlock> builder = RecordWriter.TABLE.newBuilder(Type.Struct.OPEN);
    for (Row row : rows) {
      ((Write.OfObject) builder.writer()).write(row);
      builder.endRow();
    }
    return builder.seal().toStreamBlock();
  }

  private static ByteBuffer encoded(Row row) {
    return BatchMessage.parse(BatchMessage.encode("", records(row))).records().getFirst().value();
  }

  private static Row roundTrip(Row row) {
    return new RecordReader().read(encoded(row));
  }
}
