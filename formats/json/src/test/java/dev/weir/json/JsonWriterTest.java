package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.PartEncoder;
import dev.weir.api.sink.Write;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.PartsBuilder;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class JsonWriterTest {
  private static byte[] lineOf(Row row) {
    OutputBuffer out = new OutputBuffer();
    JsonWriter.LINES.newEncoder(out).encode(row);
    return out.toByteArray();
  }

  private static void assertWritten(Object value, String json) {
    byte[] line = lineOf(Row.of("v", value));
    assertThat(new String(line, UTF_8)).isEqualTo("{\"v\":" + json.replace('\'', '"') + "}\n");
  }

  @Test
  @Tag("exact-values")
  void numbersAreExact() {
    assertWritten(
        List.of(Long.MIN_VALUE, BigInteger.TWO.pow(64), 7),
        "[-9223372036854775808,18446744073709551616,7]");
    assertWritten(List.of(0.1f, 0.1, -0.0), "[0.1,0.1,-0.0]");
    assertWritten(new BigDecimal("0.000000010"), "0.000000010");
    assertWritten(new BigDecimal("1e999999999"), "1E+999999999");
    assertWritten(List.of(Double.NaN, Float.NEGATIVE_INFINITY), "['NaN','-Infinity']");
  }

  @Test
  @Tag("exact-values")
  void timesAndBytesAreText() {
    assertWritten(Instant.ofEpochSecond(1_700_000_000, 1), "'2023-11-14T22:13:20.000000001Z'");
    assertWritten(LocalDate.of(2026, 1, 2).atStartOfDay(), "'2026-01-02T00:00:00'");
    assertWritten(
        List.of(LocalDate.of(2026, 1, 2), LocalTime.NOON, Duration.ofMillis(1_500)),
        "['2026-01-02','12:00:00','PT1.5S']");
    assertWritten(new UUID(1, 2), "'00000000-0000-0001-0000-000000000002'");
    assertWritten(new byte[] {-1, 0}, "'/wA='");
  }

  @Test
  @Tag("exact-values")
  void everyKeyIsText() {
    assertWritten(Map.of(1L, Arrays.asList(true, null)), "{'1':[true,null]}");
    assertWritten(Map.of(new byte[] {-1, 0}, Row.of()), "{'/wA=':{}}");
    assertWritten(Map.of("\uD83D", 1L), "{'\\uD83D':1}");
    assertWritten(Map.of(List.of(1L, 2L), 3L), "{'[1,2]':3}");
  }

  @Property(seed = "1", tries = 300)
  void anyTextComesBackFromOneLine(
      @ForAll @Chars({'a', 'é', '"', '\\', '\n', '\r', 0, 0x2028, 0xD83D, 0xDE00}) String text) {
    Row row = Row.of("v", text);

    byte[] line = lineOf(row);

    assertThat(new String(line, UTF_8).lines()).hasSize(1);
    assertThat(JsonReaderTest.read(new JsonReader(JsonSettings.DEFAULT), line)).isEqualTo(row);
  }

  @Test
  @Tag("exact-values")
  void rowInPartsHasTheBytesOfTheWholeRow() {
    List<String> pieces =
        List.of(
            "a", "plain text ", "/", "\"", "\\", "\n", "\0", "\177", "é", "\u2028", "\uffff", "😀");
    List<Long> edges = List.of(0L, Long.MIN_VALUE, Long.MAX_VALUE);
    OutputBuffer out = new OutputBuffer();
    PartEncoder parts = JsonWriter.LINES.newPartEncoder(out);
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String text =
          random
              .ints(random.nextInt(4), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      byte[] utf8 = ("\"" + text + "\"").getBytes(UTF_8);
      long digits = i % 10 == 0 ? edges.get(i % 3) : random.nextLong() >> random.nextInt(64);
      int scale = random.nextInt(25);
      out.truncate(0);
      parts.beginRow();
      parts.nameWriter(text).run();
      parts.beginList();
      parts.writeNumber(digits, scale);
      parts.beginStruct();
      parts.writeName(utf8, 1, utf8.length - 2);
      parts.writeText(utf8, 1, utf8.length - 2);
      parts.endStruct();
      parts.writePlain(null);
      parts.endList();
      parts.endRow();

      Row whole =
          Row.of(text, Arrays.asList(BigDecimal.valueOf(digits, scale), Row.of(text, text), null));
      assertThat(new String(out.toByteArray(), UTF_8)).isEqualTo(Json.text(whole) + "\n");
    }
  }

  @Test
  void blockDecodesTheRowsThatCameInPartsAndKeepsNoneThatWasTakenBack() {
    ByteSink.Writer writer =
        new ByteSink.Writer() {
          @Override
          public WriteResult write(EncodedBlock block, String token) {
            return WriteResult.WRITTEN;
          }

          @Override
          public boolean rejectsRows() {
            return false;
          }
        };
    var builder =
        (PartsBuilder) writer.openFormat(Json.arrayWriter(), null).newBuilder(Type.Struct.OPEN);
    for (long id = 0; id < 200; id++) {
      ((Write.OfObject) builder.writer()).write(Row.of("whole", id));
      builder.endRow();
      builder.parts().beginRow();
      builder.parts().nameWriter("parts").run();
      builder.parts().writeNumber(id, 0);
      builder.parts().endRow();
      builder.endRow();
    }
    builder.parts().beginRow();
    builder.truncate(3);
    EncodedBlock block = builder.seal().slice(new int[] {1, 2});

    assertThat(block.toFile()).asString(UTF_8).isEqualTo("[\n{\"parts\":0},\n{\"whole\":1}\n]\n");
    assertThat(block.row(0)).isEqualTo(Row.of("parts", 0L));
  }
}
