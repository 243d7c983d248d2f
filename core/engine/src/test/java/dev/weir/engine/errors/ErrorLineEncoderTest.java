package dev.weir.engine.errors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.ValueJson;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class ErrorLineEncoderTest {
  private static final List<String> TEXTS =
      List.of(
          "", "plain/text", "a \"quote\" \\", "\"".repeat(900), "tab\t\177", "é😀", "half \ud800");
  private static final List<Long> NUMBERS =
      List.of(0L, 9L, 10L, -1L, Long.MAX_VALUE, Long.MIN_VALUE);
  private static final List<Instant> TIMES =
      List.of(Instant.EPOCH, Instant.ofEpochMilli(1_772_000_000_120L), Instant.MIN);
  private static final List<Map<String, String>> NOTES =
      List.of(
          Map.of(), Map.of("schema", "{\"a\":1}", "id", "1"), Map.of("schema", "{}", "id", "2"));
  private static final List<Object> OTHERS =
      List.of(true, 0.1, Double.NaN, new BigDecimal("1.50"), LocalDate.EPOCH, Map.of(1L, "one"));

  private final Random random = new Random(1);
  private final ErrorLineEncoder encoder = new ErrorLineEncoder();

  @Test
  void eachLineIsTheJsonOfItsRowWhateverCameBefore() {
    for (int i = 0; i < 3_000; i++) {
      ErrorRecord record = record();
      for (int repeats = random.nextInt(4); repeats >= 0; repeats--) {
        assertEncodes(record);
      }
    }
  }

  @Test
  void arrayThatIsReusedIsEncodedAgain() {
    byte[] reused = {0};
    for (; reused[0] < 4; reused[0]++) {
      assertEncodes(record().withContent(List.of(), null, Row.of("bytes", reused)));
    }
  }

  private void assertEncodes(ErrorRecord record) {
    assertThat(new String(encoder.encode(record), UTF_8))
        .isEqualTo(new String(ValueJson.bytes(ErrorRows.toRow(record)), UTF_8) + "\n");
  }

  private ErrorRecord record() {
    return new ErrorRecord(
        text(),
        text(),
        text(),
        text(),
        oneOf(TIMES),
        text(),
        orNull(text()),
        text(),
        text(),
        orNull(text()),
        new ErrorRecord.Position(
            new Lane(text(), text()), oneOf(NUMBERS), oneOf(NUMBERS), orNull(oneOf(TIMES))),
        random.nextInt(3),
        orNull(new ErrorRecord.Lineage(List.of(0, random.nextInt(3)), List.of(text()))),
        0,
        Stream.generate(() -> new Meta.Header(text(), bytes())).limit(random.nextInt(3)).toList(),
        orNull(new ErrorRecord.Original(bytes(), bytes(), text(), oneOf(NOTES))),
        value(3),
        random.nextBoolean(),
        bytes(),
        orNull(random.nextBoolean()));
  }

  private Object value(int depth) {
    return switch (random.nextInt(depth == 0 ? 6 : 10)) {
      case 0 -> text();
      case 1 -> oneOf(NUMBERS);
      case 2 -> oneOf(TIMES);
      case 3 -> oneOf(OTHERS);
      case 4 -> bytes();
      case 5 -> Double.longBitsToDouble(random.nextLong());
      case 6 -> Arrays.asList(value(depth - 1), value(depth - 1));
      case 7 -> Row.of("b", value(depth - 1), "a", value(depth - 1));
      case 8 -> Row.of("a", value(depth - 1), "b", value(depth - 1));
      default -> Row.of(text(), value(depth - 1));
    };
  }

  private byte[] bytes() {
    return orNull(random.nextBoolean() ? text().getBytes(UTF_8) : new byte[] {0, -1, -1});
  }

  private String text() {
    return oneOf(TEXTS);
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private <T> T orNull(T value) {
    return random.nextInt(3) == 0 ? null : value;
  }
}
