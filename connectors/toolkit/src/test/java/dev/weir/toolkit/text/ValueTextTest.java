package dev.weir.toolkit.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ValueTextTest {
  @Test
  void containersAreWrittenAsJson() {
    Row row =
        Row.of(
            "a\"",
            Arrays.asList(1L, null, List.of(), Row.of()),
            "b",
            Map.of(2L, Double.NaN),
            "c",
            "x\\y\n\u0001é");

    assertThat(ValueText.of(row))
        .isEqualTo("{\"a\\\"\":[1,null,[],{}],\"b\":{\"2\":\"NaN\"},\"c\":\"x\\\\y\\n\\u0001é\"}");
  }

  @Test
  void textEscapesOnlyWhatJsonRequiresAndInLowerCase() {
    assertThat(ValueText.json(List.of("/\u001f\u007f\uD83D\uDE00\uD83D", 2e23, 1e-7f)))
        .isEqualTo("[\"/\\u001f\u007f\uD83D\uDE00\uD83D\",2.0E23,1.0E-7]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0000-12-31T23:59:59Z",
        "0001-01-01T00:00:00Z",
        "1969-12-31T23:59:59.010Z",
        "2024-02-29T12:00:00.000001Z",
        "9999-12-31T23:59:59.999999999Z",
        "+10000-01-01T00:00:00Z"
      })
  void instantIsWrittenAsItWasRead(String text) {
    assertThat(ValueText.of(Instant.parse(text))).isEqualTo(text);
  }
}
